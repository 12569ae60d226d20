#include "core/bandit/learners/kernels/simplex_weights.hpp"
#include "core/families/finite/algorithms/mirror_descent.hpp"

namespace regretlab::finite {
namespace {

// Each arm's estimate is B + (loss - B)/P if it was played, and otherwise B. The baseline B is 1/2
// if P >= 4 eta^2, and otherwise 0. If `eta` is empty, the rate is 2/sqrt(t).
class ReducedVarianceLearner {
 public:
  static constexpr std::array abilities{Ability::round_term, Ability::preparation,
                                        Ability::loss_estimation};

  ReducedVarianceLearner(int arm_count, std::optional<double> eta)
      : fixed_eta_(eta), total_losses_(arm_count), statistics_(arm_count), weights_(arm_count) {}

  double compute_round_term(double round) const {
    return fixed_eta_.value_or(2 / std::sqrt(round));
  }

  bool prepare(double eta) { return weights_.refine(total_losses_, eta); }

  int choose(double eta, PolicyRng& rng) {
    eta_ = eta;
    const auto [played_arm, probability] = weights_.draw(rng);
    for (int arm = 0; arm < std::ssize(total_losses_); ++arm)
      pending_updates_.push_back(weights_.get_probability(arm) >= 4 * eta * eta ? 0.5 : 0);
    pending_updates_.push_back(1 / std::max(probability, 1e-100));
    return played_arm;
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) {
    statistics_[arm].add_reward(reward);
    const auto oldest_entry = std::span(pending_updates_).subspan(consumed_count_);
    // A reward with no queued entry is treated as coming from a uniform choice.
    if (oldest_entry.empty()) {
      total_losses_[arm] += (1 - reward) * static_cast<double>(total_losses_.size());
    } else {
      add_scaled(total_losses_, 1, oldest_entry.first(total_losses_.size()));
      total_losses_[arm] += (1 - reward - oldest_entry[arm]) * oldest_entry[total_losses_.size()];
      consumed_count_ += std::ssize(total_losses_) + 1;
    }
    if (2 * consumed_count_ >= std::ssize(pending_updates_))
      pending_updates_.erase(pending_updates_.begin(),
                             pending_updates_.begin() + std::exchange(consumed_count_, 0));
    weights_.reset(total_losses_, eta_);
  }

  static void observe(std::span<const double> /*losses*/) {}
  BeliefSnapshot inspect() const { return inspect_averages(statistics_, "it was drawn at random"); }
  FtrlState get_ftrl_state() const {
    return {total_losses_, Feedback::bandit, eta_, Potential::tsallis};
  }

 private:
  std::optional<double> fixed_eta_;
  double eta_ = 1;
  Vector total_losses_;
  std::vector<ArmStatistics> statistics_;
  PowerWeights<2> weights_;
  // For each round whose reward is pending: the baselines, then 1/P.
  Vector pending_updates_;
  std::ptrdiff_t consumed_count_ = 0;
};

struct TsallisInf : MirrorDescentSettings {
  enum class Estimator : std::uint8_t { importance_weighted, reduced_variance } estimator{};

  TsallisInf() : MirrorDescentSettings(Potential::tsallis) {}

  PolicyDescriptor describe() {
    return {{.id = "tsallis-inf",
             .title = "Tsallis-INF",
             .summary = "Near-optimal against adversaries and on stochastic arms alike. ν "
                        "makes the probabilities sum to 1.",
             .source = "Zimmert and Seldin (2021)",
             .formulas = {{.tex = R"(P_a = (\eta \hat L_a + \nu)^{-2})"}},
             .required_trait = bounded},
            {bind_field(eta, make_rate_parameter("1/√t, or 2/√t with reduced variance")),
             bind_field(feedback, make_feedback_parameter()),
             bind_field(estimator,
                        declare_choice("estimator", "Estimator",
                                       {"importance-weighted", "reduced-variance"},
                                       "The reduced-variance estimator applies the importance "
                                       "weight only to a loss's difference from 1/2, "
                                       "except for arms with a very small probability."))}};
  }

  // Full feedback needs no estimate.
  bool uses_reduced_variance() const {
    return estimator == Estimator::reduced_variance && feedback == Feedback::bandit;
  }

  void resolve(const Problem& problem) {
    uses_reduced_variance() ? eta.set_default("2/√t") : MirrorDescentSettings::resolve(problem);
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    if (!uses_reduced_variance()) return MirrorDescentSettings::estimate_cost(problem);
    return {.bytes = 32.0 * problem.arm_count * (problem.batch_size + problem.delay)};
  }

  std::vector<Bound> compute_bounds(const Problem& problem) const {
    if (!uses_reduced_variance() || eta.is_specified())
      return MirrorDescentSettings::compute_bounds(problem);
    return {make_worst_case_bound("2√(kt) + 10k ln t + 16.", [k = problem.arm_count](double t) {
      return 2 * std::sqrt(k * t) + 10 * k * std::log(t) + 16;
    })};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return uses_reduced_variance()
               ? make_learner_batch(ReducedVarianceLearner(problem.arm_count, eta.get_number()))
               : MirrorDescentSettings::make(problem);
  }
};

}  // namespace

PolicyKind declare_tsallis_inf_policy() { return Policies::make_registration<TsallisInf>(); }

}  // namespace regretlab::finite
