#include "core/families/mdp/scenario.hpp"

namespace regretlab::mdp {
namespace {

void add_chain_state(Model& model, const Problem& problem, int state, Rng& /*rng*/) {
  const double slip_probability = 1.0 / problem.state_count;
  model.add_line_state(state, slip_probability, 0, 1 - slip_probability);
  if (state + 1 == problem.state_count) model.rewards.back() = 1;
}

GroundTruth read_chain(JsonReader input) {
  const int state_count = input.get_integer("states");
  return {{.state_count = state_count,
           .episode_length = state_count,
           .branching_factor = 2,
           .layout = Layout::line},
          add_chain_state};
}

}  // namespace

EnvironmentKind declare_chain_environment() {
  return make_mdp_kind(
      {.id = "chain",
       .title = "Chain",
       .summary =
           "Going right slips back with probability 1/S, and gives reward 1 in the last state. An "
           "episode has S steps, so only an unbroken sequence of right moves earns a reward."},
      {make_states_parameter(10)}, read_chain);
}

}  // namespace regretlab::mdp
