#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

template <class Model>
class ThompsonFollower final : public Follower {
 public:
  explicit ThompsonFollower(Posteriors<Model> posteriors) : posteriors_(std::move(posteriors)) {}

  std::optional<Decision> decide(double /*round*/, VectorView /*round_input*/, double /*tolerance*/,
                                 Rng& rng) override {
    Decision decision;
    Vector draws(posteriors_.get_arm_count());
    for (int sample_index = 0; sample_index < Decision::sample_size && !is_stopped_;
         ++sample_index) {
      for (int arm = 0; arm < posteriors_.get_arm_count(); ++arm)
        draws[arm] = draw_sample(posteriors_[arm], rng);
      if (std::ranges::max(draws) == infinite_score) {
        decision.add_leaders(draws);
        break;
      }
      is_stopped_ = !decision.add_sample(draws);
    }
    return is_stopped_ ? std::nullopt : std::optional(decision);
  }

  void learn(int arm, double reward, VectorView /*observation*/) override {
    // Custom code converts a fractional reward to a success or a failure with its own random draw,
    // which is not observed.
    if (std::same_as<Model, BetaModel> && reward != 0 && reward != 1) is_stopped_ = true;
    Rng unused_rng(Key(0));
    posteriors_.learn(arm, reward, unused_rng);
  }

 private:
  Posteriors<Model> posteriors_;
  bool is_stopped_ = false;
};

template <class Model>
class ThompsonLearner {
 public:
  static constexpr std::array abilities{Ability::decision_test};

  ThompsonLearner(int arm_count, const PriorSettings& priors)
      : posteriors_(arm_count, priors), scorer_(arm_count, priors.ties) {}

  int choose(double /*round*/, Rng& rng) {
    return scorer_.argmax([&](int arm) { return draw_sample(posteriors_[arm], rng); }, rng);
  }

  void learn(int arm, double reward, Rng& rng) { posteriors_.learn(arm, reward, rng); }

  BeliefSnapshot inspect() const { return scorer_.inspect(draw_labels, posteriors_.get_beliefs()); }

  std::unique_ptr<Follower> create_follower() const {
    return std::make_unique<ThompsonFollower<Model>>(posteriors_);
  }

 private:
  Posteriors<Model> posteriors_;
  ArmScorer scorer_;
};

// Draws a mean for each arm from its posterior, and plays the largest. Only a flat prior
// forces pulls: one of each arm.
struct Thompson : PriorSettings {
  PolicyDescriptor describe() {
    return describe_as(
        {.id = "thompson",
         .title = "Thompson sampling",
         .summary =
             "Draws a sample of each arm's mean from its posterior distribution, and plays the "
             "highest draw.",
         .source = "Thompson (1933)",
         .formulas = {
             {.tex =
                  R"(\theta_a \sim \mathrm{Beta}(\alpha + \text{wins}_a,\ \beta + \text{losses}_a))",
              .required_trait = bounded,
              .is_score = true},
             {.tex =
                  R"(\theta_a \sim \mathcal{N}\left(v_a \left(\frac{m_0}{v_0} + \frac{T_a \hat\mu_a}{\sigma^2}\right),\ v_a\right))",
              .required_trait = gaussian,
              .is_score = true},
             {.tex = R"(1/v_a = 1/v_0 + T_a/\sigma^2)", .required_trait = gaussian},
             {.tex = R"(\theta_a \sim \mathrm{Gamma}(\alpha + T_a \hat\mu_a,\ \beta + T_a))",
              .required_trait = poisson,
              .is_score = true},
             {.tex = R"(1/\theta_a \sim \mathrm{Gamma}(\alpha + T_a,\ \beta + T_a \hat\mu_a))",
              .required_trait = exponential}}});
  }

  std::vector<Bound> compute_bounds(const GroundTruth& ground_truth) const {
    if (!ground_truth.prior) return {};
    for (int arm = 0; arm < ground_truth.arm_count; ++arm) {
      if (get_beta_prior(arm) != *ground_truth.prior) return {};
    }
    const double k = ground_truth.arm_count;
    return {
        {.label = "Bayesian bound",
         .assumptions = "The smaller of √(kt ln(k)/2) and √(2kt). It needs rewards in [0, 1], and "
                        "means drawn from the policy's own prior.",
         .evaluate = [k](double t) { return std::sqrt(k * t * std::min(std::log(k) / 2, 2.0)); }}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_bayesian_learners<ThompsonLearner>(problem, *this);
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    return make_thompson_kernel(problem, *this);
  }
};

}  // namespace

PolicyKind declare_thompson_policy() { return Policies::make_registration<Thompson>(); }

}  // namespace regretlab::finite
