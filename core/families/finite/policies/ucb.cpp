#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

struct Ucb : PolicyDefaults {
  Auto delta;
  Auto noise_variance;
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "ucb",
             .title = "UCB",
             .summary = "Plays the arm with the highest upper confidence bound on its mean, at a "
                        "fixed confidence level.",
             .source = "Lattimore and Szepesvári, Bandit Algorithms (2020)",
             .formulas = {{.tex = R"(\hat\mu_a + \sqrt{\frac{\ln(1/\delta)}{2 T_a}})",
                           .required_trait = bounded,
                           .is_score = true},
                          {.tex = R"(\hat\mu_a + \sqrt{\frac{2 \sigma^2 \ln(1/\delta)}{T_a}})",
                           .required_trait = unbounded,
                           .is_score = true}}},
            {bind_field(delta,
                        declare_number("delta", "Error probability δ", Automatic{"1/n"},
                                       {1e-300, 1}, {1e-8, 1},
                                       "The probability that a single confidence bound is wrong. "
                                       "Smaller values explore more.")),
             bind_field(noise_variance, make_noise_variance_parameter(unbounded)),
             bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) {
    delta.set_default(1 / problem.horizon);
    noise_variance.set_default(problem.variance());
  }

  std::vector<Bound> compute_bounds(const GroundTruth& ground_truth) const {
    const double error_probability = delta;
    const auto initial_regret =
        ground_truth.is_bounded() ? ground_truth.arm_count : ground_truth.compute_gap_sum();
    if (!initial_regret || noise_variance != ground_truth.variance()) return {};
    return {{.label = "worst-case bound",
             .assumptions = "Of order √(kt ln(1/δ)), for any means. It needs rewards in [0, 1], or "
                            "Gaussian ones of known variance.",
             .evaluate = [initial_regret = *initial_regret, error_probability,
                          k = ground_truth.arm_count,
                          reward_width = ground_truth.get_reward_width()](double t) {
               // At delta = 1 the bound is infinite, so only its cap remains.
               const double log_inverse_delta = std::abs(std::log(error_probability));
               return initial_regret + reward_width * (std::sqrt(8.0 * k * t * log_inverse_delta) +
                                                       (t + k) * error_probability *
                                                           std::sqrt(t / (2 * log_inverse_delta)));
             }}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    const auto compute_index = [*this](const ArmStatistics& arm, double /*t*/) {
      return arm.mean() + std::sqrt(2 * noise_variance * std::log(1 / delta) / arm.pull_count);
    };
    return make_index_policy(problem.arm_count, compute_index, ties);
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    const ExplorationFunction exploration{
        .pull_term = [f = -std::log(delta)](double) { return f; }};
    return make_sqrt_index_kernel(problem.arm_count, 2 * noise_variance, exploration, ties);
  }
};

}  // namespace

PolicyKind declare_ucb_policy() { return Policies::make_registration<Ucb>(); }

}  // namespace regretlab::finite
