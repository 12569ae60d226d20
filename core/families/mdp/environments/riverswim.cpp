#include "core/families/mdp/scenario.hpp"

namespace regretlab::mdp {
namespace {

void add_riverswim_state(Model& model, const Problem& problem, int state, Rng& /*rng*/) {
  if (state == 0) {
    model.add_line_state(state, 0, 0.4, 0.6);
    model.rewards.front() = 0.005;
  } else if (state + 1 < problem.state_count) {
    model.add_line_state(state, 0.05, 0.6, 0.35);
  } else {
    model.add_line_state(state, 0.4, 0.6, 0);
    model.rewards.back() = 1;
  }
}

GroundTruth read_riverswim(JsonReader input) {
  return {{.state_count = input.get_integer("states"),
           .episode_length = input.get_integer("length"),
           .branching_factor = 3,
           .layout = Layout::line},
          add_riverswim_state};
}

}  // namespace

EnvironmentKind declare_riverswim_environment() {
  return make_mdp_kind(
      {.id = "riverswim",
       .title = "RiverSwim",
       .summary = "Swimming left (action 0) always works, and gives reward 0.005 in the first "
                  "state. Swimming "
                  "right (action 1) often fails, and gives reward 1 in the last state.",
       .source = "Strehl and Littman (2008), in the version of Osband, Russo and Van Roy (2013)"},
      {make_states_parameter(6), make_length_parameter(20)}, read_riverswim);
}

}  // namespace regretlab::mdp
