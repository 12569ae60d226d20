#include "core/families/finite/arms/outcomes.hpp"

namespace regretlab::finite {
namespace {

// Bounds for Gaussian noise do not hold for data that only has the same variance.
class UnboundedOutcomes final : public Bandit {
 public:
  using Bandit::Bandit;

  Plan make_plan(const Family& family, const Json& policy) const override {
    Plan plan = Bandit::make_plan(family, policy);
    plan.bounds.clear();
    return plan;
  }
};

std::unique_ptr<Scenario> make_unbounded_outcomes_scenario(const Json& environment,
                                                           std::int64_t horizon) {
  Outcomes outcomes = read_outcomes(environment, horizon, gaussian_mean_range);
  outcomes.ground_truth.reward_family = RewardFamily::make_gaussian(outcomes.max_variance);
  return std::make_unique<UnboundedOutcomes>(outcomes.ground_truth, outcomes.environment);
}

}  // namespace

[[clang::minsize]] EnvironmentKind declare_unbounded_outcomes_environment() {
  return {.kind = {{.id = "unbounded-outcomes",
                    .title = "Outcomes, any scale",
                    .summary = "Each pull gives one of the arm's observed rewards, drawn with "
                               "replacement. Most policies assume normal noise, with the largest "
                               "of the arms' variances."},
                   make_outcomes_parameters()},
          .traits = {gaussian, unbounded},
          .families = {"finite"},
          .make_scenario = make_unbounded_outcomes_scenario};
}

}  // namespace regretlab::finite
