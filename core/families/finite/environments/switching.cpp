#include "core/bandit/scenarios/adversarial_scenario.hpp"

#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

std::unique_ptr<Scenario> make_switching_scenario(const Json& environment, std::int64_t horizon) {
  return make_schedule_scenario(environment, horizon, read_switching(JsonReader(environment)));
}

}  // namespace

[[clang::minsize]] EnvironmentKind declare_switching_environment() {
  return {.kind = {{.id = "switching",
                    .title = "Switching losses",
                    .summary = "An adversary changes the arms' mean losses from phase to phase."},
                   make_switching_parameters()},
          .traits = {bounded},
          .families = {"finite"},
          .make_scenario = make_switching_scenario};
}

}  // namespace regretlab::finite
