#include "core/families/finite/arms/outcomes.hpp"

namespace regretlab::finite {
namespace {

std::unique_ptr<Scenario> make_outcomes_scenario(const Json& environment, std::int64_t horizon) {
  const Outcomes outcomes = read_outcomes(environment, horizon, {0, 1});
  return std::make_unique<Bandit>(outcomes.ground_truth, outcomes.environment);
}

}  // namespace

[[clang::minsize]] EnvironmentKind declare_outcomes_environment() {
  return {.kind = {{.id = "outcomes",
                    .title = "Outcomes in [0, 1]",
                    .summary = "Each pull gives one of the arm's observed rewards, drawn with "
                               "replacement."},
                   make_outcomes_parameters()},
          .traits = {bounded},
          .families = {"finite"},
          .make_scenario = make_outcomes_scenario};
}

}  // namespace regretlab::finite
