#include "core/families/finite/algorithms/exp3.hpp"
#include "core/families/finite/algorithms/loss_estimates.hpp"
#include "core/families/finite/algorithms/mirror_descent_settings.hpp"
#include "core/families/finite/policy.hpp"
#include "core/numeric/argmax/simd_argmax.hpp"
#include "core/numeric/distributions/perturbation.hpp"

namespace regretlab::finite {
namespace {

// Plays argmax(noise - eta L). With Gumbel noise an arm's probability is known, and equals Exp3's.
// Otherwise its inverse is estimated by geometric resampling: the number of redraws until the same
// arm leads again.
class FtplLearner {
 public:
  static constexpr std::array abilities{Ability::loss_estimation};

  // If `eta` is empty, the rate is 1/sqrt(t). If `max_redraws` is empty, round t has at most kt
  // redraws.
  FtplLearner(int arm_count, Feedback feedback, Perturbation noise, std::optional<double> eta,
              std::optional<double> max_redraws)
      : noise_(noise),
        fixed_eta_(eta),
        max_redraws_(max_redraws),
        losses_(arm_count, feedback),
        costs_(arm_count, max_cost),
        draws_(arm_count),
        scores_(arm_count) {}

  int choose(double round, PolicyRng& rng) {
    eta_ = fixed_eta_.value_or(1 / std::sqrt(round));
    const auto& total_losses = losses_.totals();
    const double min_loss = std::ranges::min(total_losses);
    for (int arm = 0; arm < std::ssize(total_losses); ++arm)
      costs_[arm] =
          static_cast<float>(std::min<double>(max_cost, eta_ * (total_losses[arm] - min_loss)));
    const int arm =
        draw_leader(rng, [this](int first_arm, Floats draws) { draws_.store(first_arm, draws); });
    losses_.push_weight(
        losses_.feedback() == Feedback::full ? 1 : estimate_inverse_probability(arm, round, rng));
    return arm;
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { losses_.learn(arm, reward); }
  void observe(std::span<const double> losses) { losses_.observe(losses); }

  BeliefSnapshot inspect() const { return losses_.inspect("it led once noise was added"); }

  FtrlState get_ftrl_state() const {
    FtrlState state{.total_losses = losses_.totals(),
                    .feedback = losses_.feedback(),
                    .eta = eta_,
                    .noise = noise_};
    for (int arm = 0; arm < std::ssize(state.total_losses); ++arm)
      state.draws.push_back(draws_[arm]);
    return state;
  }

 private:
  static constexpr float max_cost = 1e30F;

  int draw_leader(PolicyRng& rng, auto store_draws) {
    const auto compute_scores = [&](int first_arm) {
      const Floats draws = draw_perturbation(noise_, rng.lanes);
      store_draws(first_arm, draws);
      return draws - costs_.load(first_arm);
    };
    return scores_.argmax(compute_scores, Ties::random, rng);
  }

  double estimate_inverse_probability(int arm, double round, PolicyRng& rng) {
    const auto arm_count = static_cast<int>(losses_.totals().size());
    if (noise_ == Perturbation::gumbel) {
      double inverse_probability = 0;
      for (int first_arm = 0; first_arm < arm_count; first_arm += lane_count)
        inverse_probability += xsimd::reduce_add(
            moderate_exp(xsimd::max(costs_[arm] - costs_.load(first_arm), Floats(-79))));
      return inverse_probability;
    }
    const double max_redraws = max_redraws_.value_or(round * arm_count);
    double redraw_count = 1;
    while (redraw_count < max_redraws && draw_leader(rng, [](int, Floats) {}) != arm)
      redraw_count += 1;
    return redraw_count;
  }

  Perturbation noise_;
  std::optional<double> fixed_eta_;
  std::optional<double> max_redraws_;
  double eta_ = 0;
  LossEstimates losses_;
  FloatColumn costs_;
  FloatColumn draws_;
  SimdArgmax scores_;
};

struct Ftpl : LossSettings {
  Perturbation noise;

  PolicyDescriptor describe() {
    return {{.id = "ftpl",
             .title = "Follow the perturbed leader",
             .summary = "Adds new random noise to each arm's estimated total loss in every round, "
                        "and plays the arm with the smallest result.",
             .source = "Kalai and Vempala (2005); Neu and Bartók (2016)",
             .formulas = {{.tex = R"(\operatorname{argmax}_a\ \xi_a - \eta \hat L_a)"}},
             .required_trait = bounded},
            {bind_field(noise,
                        declare_choice("noise", "Noise ξ",
                                       {perturbation_names.begin(), perturbation_names.end()},
                                       "Gumbel noise gives exactly Exp3. The others "
                                       "estimate each arm's probability by resampling the noise.")),
             bind_field(eta, make_rate_parameter(
                                 "a rate for k arms, n rounds and round t. It is √(2 ln k / "
                                 "nk) for Gumbel and Gaussian, 1/√t for "
                                 "Fréchet, and √(2(1 + ln k) / ((1 + e²) nk)) for Laplace. "
                                 "Under full feedback, Gumbel's is √(8 ln k / n)")),
             bind_field(feedback, make_feedback_parameter())}};
  }

  void resolve(const Problem& problem) {
    if (uses_resampling() && problem.arm_count > 1000)
      throw InputError("noise", "must be `gumbel` with more than 1000 arms");
    if (noise == Perturbation::laplace)
      return eta.set_default(compute_laplace_rate(problem.arm_count, problem.horizon));
    if (noise == Perturbation::gaussian)
      return eta.set_default(compute_exponential_rate(problem, problem.arm_count));
    if (noise == Perturbation::frechet) return eta.set_default("1/√t");
    eta.set_default(compute_exp3_rate(problem, feedback));
  }

  bool uses_resampling() const {
    return noise != Perturbation::gumbel && feedback == Feedback::bandit;
  }

  // A round takes about k redraws of k arms.
  PolicyCost estimate_cost(const Problem& problem) const {
    return {.bytes = LossSettings::estimate_cost(problem).bytes,
            .relative_cost = uses_resampling() ? 3.0 * problem.arm_count : 5};
  }

  std::vector<Bound> compute_bounds(const Problem& problem) const {
    if (eta.is_specified()) return {};
    if (noise == Perturbation::gumbel) return {compute_exp3_bound(problem, feedback)};
    if (noise != Perturbation::laplace || feedback == Feedback::full) return {};
    return {make_tuned_bound("√(2(1 + e²) kn (1 + ln k))", problem,
                             compute_laplace_bound(1, problem.arm_count, problem.horizon))};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    const auto max_redraws = noise == Perturbation::laplace
                                 ? std::optional(compute_resampling_limit(1, eta))
                                 : std::nullopt;
    return make_learner_batch(
        FtplLearner(problem.arm_count, feedback, noise, eta.get_number(), max_redraws));
  }
};

}  // namespace

PolicyKind declare_ftpl_policy() { return Policies::make_registration<Ftpl>(); }

}  // namespace regretlab::finite
