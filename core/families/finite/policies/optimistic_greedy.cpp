#include "core/families/finite/algorithms/epsilon_greedy.hpp"

namespace regretlab::finite {
namespace {

// Greedy, with optimistic initial estimates and no forced initial pulls.
struct OptimisticGreedy : PolicyDefaults {
  Auto initial_value;
  std::optional<double> step_size;
  Ties ties;

  PolicyDescriptor describe() {
    Parameter initial_parameter = make_initial_estimate_parameter();
    initial_parameter.optional_auto_meaning =
        "1, or 5σ for unbounded rewards wherever their means lie";
    initial_parameter.help =
        "The starting value of every arm's estimated mean. If blank: 1, or for unbounded rewards "
        "5σ above the best mean "
        "(under a prior, 5 of its deviations if that is more).";
    return {
        {.id = "optimistic-greedy",
         .title = "Optimistic greedy",
         .summary = "Starts every estimate too high, so that lower rewards lead it "
                    "to explore. With a step size the optimism fades slowly.",
         .source = "Sutton and Barto, Reinforcement Learning (2018)",
         .formulas = {{.tex = R"(\operatorname{argmax}_a\ Q_a)"}}},
        {bind_field(initial_value, initial_parameter), bind_field(step_size, make_step_parameter()),
         bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const GroundTruth& ground_truth) {
    if (ground_truth.is_bounded()) return initial_value.set_default(1);
    double optimistic_value = std::numeric_limits<double>::lowest();
    for (const auto [mean, variance] : ground_truth.moments)
      optimistic_value = std::max(
          optimistic_value, mean + 5 * std::sqrt(std::max(variance, ground_truth.variance())));
    initial_value.set_default(initial_value.source == Auto::Source::automatic
                                  ? 5 * ground_truth.get_reward_scale()
                                  : optimistic_value);
  }

  std::string get_warning(const GroundTruth& ground_truth) const {
    const auto exceeds_initial_value = [this](Gaussian arm_moments) {
      return arm_moments.mean > initial_value;
    };
    return std::ranges::any_of(ground_truth.moments, exceeds_initial_value)
               ? "Its estimates start below the best mean, so it is not optimistic."
               : "";
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_greedy_learners(ValueEstimates(problem.arm_count, initial_value.value, step_size),
                                {}, ties);
  }
};

}  // namespace

PolicyKind declare_optimistic_greedy_policy() {
  return Policies::make_registration<OptimisticGreedy>();
}

}  // namespace regretlab::finite
