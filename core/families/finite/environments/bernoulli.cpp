#include "core/bandit/scenarios/mean_estimates.hpp"
#include "core/families/finite/arms/unit_arms.hpp"

namespace regretlab::finite {
namespace {

[[clang::minsize]] std::unique_ptr<Scenario> make_bernoulli_scenario(const Json& environment,
                                                                     std::int64_t horizon) {
  auto [arms, ground_truth] = read_unit_arms(environment, horizon);
  ground_truth.trial_counts = read_trials(environment, arms.arm_count);
  return make_bandit_scenario(environment, ground_truth, arms, BernoulliNoise{});
}

}  // namespace

[[clang::minsize]] EnvironmentKind declare_bernoulli_environment() {
  auto parameters = make_unit_arm_parameters();
  parameters.push_back(declare_trials_parameter());
  return {
      .kind = {{.id = "bernoulli",
                .title = "Bernoulli",
                .summary =
                    "Each pull gives a reward of 1 with the arm's probability, and otherwise 0."},
               append_dynamics_parameters(parameters)},
      .traits = {bounded},
      .families = {"finite"},
      .make_scenario = make_bernoulli_scenario};
}

}  // namespace regretlab::finite
