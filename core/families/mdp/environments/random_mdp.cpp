#include <array>

#include "core/families/mdp/scenario.hpp"

namespace regretlab::mdp {
namespace {

// Rows are Dirichlet(alpha, ..., alpha), and mean rewards uniform on [0, 1].
void add_random_state(Model& model, const Problem& problem, int state, double alpha, Rng& rng) {
  std::array<double, max_state_count> weight_buffer{};
  const auto weights = std::span(weight_buffer).first(problem.state_count);
  for (int pair_index = state * problem.action_count;
       pair_index < (state + 1) * problem.action_count; ++pair_index) {
    for (double& weight : weights) weight = rng.log_gamma(alpha);
    const double max_log_weight = std::ranges::max(weights);
    double total_weight = 0;
    for (double& weight : weights) total_weight += weight = std::exp(weight - max_log_weight);
    for (int next_state = 0; next_state < problem.state_count; ++next_state) {
      // A uniform draw cannot distinguish a probability below 2^-60 from 0.
      if (weights[next_state] > 0x1p-60)
        model.transitions.append_entry(pair_index, next_state, weights[next_state] / total_weight);
    }
    model.rewards[pair_index] = rng.uniform();
  }
}

GroundTruth read_random_mdp(JsonReader input) {
  const int state_count = input.get_integer("states");
  const double alpha = input.is_number("alpha") ? input.get_number("alpha") : 1.0 / state_count;
  const auto add_state = [alpha](Model& model, const Problem& problem, int state, Rng& rng) {
    add_random_state(model, problem, state, alpha, rng);
  };
  return {{.state_count = state_count,
           .action_count = input.get_integer("actions"),
           .episode_length = input.get_integer("length"),
           .branching_factor = state_count},
          add_state,
          false,
          alpha};
}

}  // namespace

EnvironmentKind declare_random_mdp_environment() {
  return make_mdp_kind(
      {.id = "random-mdp",
       .title = "MDP from a prior",
       .summary = "Each run draws its own MDP: transition probabilities from a Dirichlet "
                  "distribution, and mean rewards uniform on [0, 1]."},
      {make_states_parameter(6),
       declare_integer("actions", "Actions A", 2.0, {1, max_action_count}, {2, 10},
                       "The number of actions in every state."),
       make_length_parameter(10),
       declare_number("alpha", "Prior α", Automatic{"1/S"}, {1e-6, 1e6}, {0.01, 100},
                      "Each row of transition probabilities is drawn from Dirichlet(α, …, α). A "
                      "small α gives nearly deterministic transitions.")},
      read_random_mdp);
}

}  // namespace regretlab::mdp
