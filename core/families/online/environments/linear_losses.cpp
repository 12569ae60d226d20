#include <nlohmann/json.hpp>

#include "core/families/online/scenario.hpp"

namespace regretlab::online {
namespace {

constexpr int max_dimension = 200;

std::unique_ptr<Scenario> make_linear_loss_scenario(const Json& environment, std::int64_t horizon) {
  const JsonReader input(environment);
  const auto losses = std::make_shared<const bandit::LossSchedule>(bandit::read_switching(input));
  GroundTruth truth{
      {.set_kind = input.get_text("set") == "ball" ? ActionSetKind::ball : ActionSetKind::cube,
       .dimension = losses->column_count,
       .horizon = static_cast<double>(horizon),
       .max_squared_loss = losses->is_noisy ? losses->column_count : 0.0}};
  if (truth.dimension > max_dimension)
    throw InputError("phases[0]", "has more entries than the limit of " + to_text(max_dimension));
  const Matrix phases = input.get_table("phases").transposed();
  for (int phase_index = 0; phase_index < phases.cols(); ++phase_index)
    truth.max_squared_loss = std::max(truth.max_squared_loss,
                                      dot(phases.column(phase_index), phases.column(phase_index)));
  return create_scenario(truth, losses);
}

}  // namespace

EnvironmentKind declare_linear_losses_environment() {
  std::vector<Parameter> parameters{
      declare_choice("set", "Action set", {"ball", "cube"},
                     "The ball holds the points of length at most 1. The cube holds the points "
                     "whose entries are from −1 to 1.")};
  for (Parameter parameter : bandit::make_switching_parameters()) {
    if (parameter.key == "phases") {
      parameter.range.low = -1;
      parameter.help = "One loss vector y for each phase. The phases repeat in a cycle.";
    }
    if (parameter.key == "noisy")
      parameter.help =
          "Each entry of y is 1 or −1, with the given mean. If off, each entry equals its mean.";
    parameters.push_back(parameter);
  }
  return {.kind = {{.id = "online-linear",
                    .title = "Online linear losses",
                    .summary =
                        "Pick a point of a ball or a cube. The loss is its inner product with an "
                        "adversary's vector y, and all of y is then revealed."},
                   parameters},
          .families = {"online"},
          .make_scenario = make_linear_loss_scenario};
}

}  // namespace regretlab::online
