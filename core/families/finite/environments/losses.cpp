#include "core/bandit/scenarios/adversarial_scenario.hpp"

#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

std::unique_ptr<Scenario> make_loss_table_scenario(const Json& environment, std::int64_t horizon) {
  return make_schedule_scenario(environment, horizon,
                                read_loss_table(JsonReader(environment), horizon));
}

}  // namespace

[[clang::minsize]] EnvironmentKind declare_losses_environment() {
  return {
      .kind =
          {{.id = "losses",
            .title = "Table of losses",
            .summary =
                "An adversary fixes every loss before play. A policy's reward is 1 minus its arm's "
                "loss."},
           {make_loss_table_parameter(true, "Losses",
                                      "A row for each round, and a column for each arm."),
            declare_names()}},
      .traits = {bounded},
      .families = {"finite"},
      .make_scenario = make_loss_table_scenario};
}

}  // namespace regretlab::finite
