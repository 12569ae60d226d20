#include "core/families/mdp/scenario.hpp"

namespace regretlab::mdp {
namespace {

// Accepts probabilities that were rounded for print.
constexpr double row_sum_tolerance = 1e-4;

// Returns one column of transition probabilities per state-action pair, normalised to sum to 1.
Matrix read_transitions(JsonReader input, Problem& problem) {
  const Matrix table = input.get_table("transitions");
  validate_row_per_pair("transitions", table, problem);
  if (table.cols() != problem.state_count) {
    throw InputError("transitions[0]",
                     "must have one entry for each state: " + to_text(problem.state_count) +
                         ", not " + to_text(table.cols()));
  }
  Matrix probabilities = table.transposed();
  for (int pair_index = 0; pair_index < problem.get_pair_count(); ++pair_index) {
    double row_sum = 0;
    int nonzero_count = 0;
    for (const double probability : probabilities.column(pair_index)) {
      row_sum += probability;
      nonzero_count += probability > 0 ? 1 : 0;
    }
    if (std::abs(row_sum - 1) > row_sum_tolerance * (1 + 1e-9)) {
      throw InputError("transitions" + format_subscript(pair_index),
                       "(state " + std::to_string(pair_index / problem.action_count) + ", action " +
                           to_text(pair_index % problem.action_count) + ") must sum to 1, not " +
                           to_text(std::round(row_sum * 1e9) / 1e9));
    }
    scale_vector(probabilities.column(pair_index), 1 / row_sum);
    problem.branching_factor = std::max(problem.branching_factor, nonzero_count);
  }
  return probabilities;
}

GroundTruth read_tables(JsonReader input) {
  const Matrix rewards = input.get_table("rewards").transposed();
  Problem problem_shape{.state_count = rewards.cols(),
                        .episode_length = input.get_integer("length")};
  problem_shape.action_count = rewards.rows();
  problem_shape.start_state = input.get_integer("start");
  if (problem_shape.action_count > max_action_count)
    throw InputError("rewards[0]",
                     "has more actions than the limit of " + to_text(max_action_count));
  if (problem_shape.start_state >= problem_shape.state_count)
    throw InputError("start",
                     "must be a state from 0 to " + to_text(problem_shape.state_count - 1));
  const auto probabilities = std::make_shared<const Matrix>(read_transitions(input, problem_shape));
  const auto add_state = [rewards, probabilities](Model& model, const Problem& problem, int state,
                                                  Rng&) {
    for (int pair_index = state * problem.action_count;
         pair_index < (state + 1) * problem.action_count; ++pair_index) {
      model.rewards[pair_index] = rewards.entries()[pair_index];
      for (int next_state = 0; next_state < problem.state_count; ++next_state) {
        if ((*probabilities)(next_state, pair_index) > 0)
          model.transitions.append_entry(pair_index, next_state,
                                         (*probabilities)(next_state, pair_index));
      }
    }
  };
  return {problem_shape, add_state};
}

}  // namespace

EnvironmentKind declare_tables_environment() {
  Parameter rewards_parameter =
      declare_table("rewards", "Rewards", Required{}, {0, 1},
                    "One row for each state, with each action's mean reward.");
  rewards_parameter.max_length = max_state_count;
  return make_mdp_kind(
      {.id = "mdp", .title = "Your own MDP", .summary = "An episodic MDP, given by its tables."},
      {rewards_parameter,
       declare_table("transitions", "Transitions", Required{}, {0, 1},
                     "The probability of each next state. There is one row for each action of "
                     "state 0, then of "
                     "state 1, and so on."),
       make_length_parameter(10),
       declare_integer("start", "Start state", 0.0, {0, max_state_count - 1}, {0, 0},
                       "States are numbered from 0."),
       declare_names("The names of the states. A state without a name is shown by its number."),
       declare_names("The names of the actions. An action without a name is shown by its number.",
                     "actionNames", "Names of actions")},
      read_tables);
}

}  // namespace regretlab::mdp
