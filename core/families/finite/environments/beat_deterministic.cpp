#include "core/bandit/scenarios/adversarial_scenario.hpp"
#include "core/bandit/simulation/batch_simulation.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

// Each policy plays against an adversary that simulates a copy of it.
class MimickingScenario final : public AdversarialBandit {
 public:
  MimickingScenario(int arm_count, std::int64_t horizon)
      : AdversarialBandit(arm_count, horizon, nullptr, false) {}

  Plan make_plan(const Family& family, const Json& policy) const override {
    Plan plan = Bandit::make_plan(family, policy);
    plan.bytes_per_run *= 2;
    plan.relative_cost *= 2;
    plan.make_simulation = [parsed_policy =
                                get_policies().read(policy, ground_truth_, ground_truth_.arm_count),
                            problem = Problem(ground_truth_)] {
      auto adversary = make_mimicking_adversary(problem.arm_count, parsed_policy.make(problem));
      return std::make_unique<BatchSimulation>(problem, parsed_policy.make(problem),
                                               std::move(adversary));
    };
    return plan;
  }
};

std::unique_ptr<Scenario> make_mimicking_scenario(const Json& environment, std::int64_t horizon) {
  return std::make_unique<MimickingScenario>(JsonReader(environment).get_integer("arms"), horizon);
}

}  // namespace

[[clang::minsize]] EnvironmentKind declare_beat_deterministic_environment() {
  return {
      .kind = {{.id = "beat-deterministic",
                .title = "Adversary that knows the policy",
                .summary = "Runs its own copy of each policy, with its own randomness, and puts "
                           "a loss of 1 on the arm that the copy picks."},
               {declare_integer("arms", "Arms", 2.0, {.low = 1, .high = limits::max_arm_count},
                                {.low = 2, .high = 20}, "The number of arms.")}},
      .traits = {bounded},
      .families = {"finite"},
      .make_scenario = make_mimicking_scenario};
}

}  // namespace regretlab::finite
