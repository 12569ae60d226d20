#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

struct Moss : PolicyDefaults {
  Auto noise_variance;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "moss",
         .title = "MOSS",
         .summary = "UCB whose exploration bonus falls to zero once an arm has had n/k pulls. "
                    "It is minimax optimal.",
         .source = "Audibert and Bubeck (2009)",
         .formulas = {{.tex = R"(\hat\mu_a + \sqrt{\frac{1}{T_a} \ln_+ \frac{n}{k T_a}})",
                       .required_trait = bounded,
                       .is_score = true},
                      {.tex = R"(\hat\mu_a + \sqrt{\frac{4 \sigma^2}{T_a} \ln_+ \frac{n}{k T_a}})",
                       .required_trait = unbounded,
                       .is_score = true}}},
        {bind_field(noise_variance, make_noise_variance_parameter(unbounded)),
         bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) { noise_variance.set_default(problem.variance()); }

  std::vector<Bound> compute_bounds(const GroundTruth& ground_truth) const {
    const auto gap_sum = ground_truth.compute_gap_sum();
    if (!gap_sum || noise_variance != ground_truth.variance()) return {};
    const double regret_bound = 19.5 * ground_truth.get_reward_width() *
                                    std::sqrt(ground_truth.arm_count * ground_truth.horizon) +
                                *gap_sum;
    return {{.label = "worst-case bound",
             .assumptions =
                 "39σ√(kn) plus the sum of the gaps, with σ = 1/2 for rewards in [0, 1]. It "
                 "is for the horizon n that MOSS is tuned to.",
             .evaluate = [regret_bound](double /*t*/) { return regret_bound; }}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    const double rounds_per_arm = problem.horizon / problem.arm_count;
    const auto compute_index = [*this, rounds_per_arm](const ArmStatistics& arm, double /*t*/) {
      return arm.mean() + std::sqrt(4 * noise_variance * log_plus(rounds_per_arm / arm.pull_count) /
                                    arm.pull_count);
    };
    return make_index_policy(problem.arm_count, compute_index, ties);
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    const double rounds_per_arm = problem.horizon / problem.arm_count;
    const ExplorationFunction exploration{.pull_term = [rounds_per_arm](double pull_count) {
      return 2 * log_plus(rounds_per_arm / pull_count);
    }};
    return make_sqrt_index_kernel(problem.arm_count, 2 * noise_variance, exploration, ties);
  }
};

}  // namespace

PolicyKind declare_moss_policy() { return Policies::make_registration<Moss>(); }

}  // namespace regretlab::finite
