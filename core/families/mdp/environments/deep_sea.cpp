#include "core/families/mdp/scenario.hpp"

namespace regretlab::mdp {
namespace {

void add_deep_sea_state(Model& model, const Problem& problem, int state, Rng& rng) {
  const int grid_size = problem.episode_length;
  const int row_index = state / grid_size;
  const int column_index = state % grid_size;
  const auto get_state_below = [&](int target_column) {
    return row_index + 1 == grid_size
               ? 0
               : (row_index + 1) * grid_size + std::clamp(target_column, 0, grid_size - 1);
  };
  model.swap_masks[state] = rng.uniform_int(2);
  const int left_pair_index = 2 * state + model.swap_masks[state];
  const int right_pair_index = left_pair_index ^ 1;
  model.transitions.append_entry(left_pair_index, get_state_below(column_index - 1), 1);
  model.transitions.append_entry(right_pair_index, get_state_below(column_index + 1), 1);
  model.rewards[right_pair_index] = (column_index + 1 == grid_size ? 1 : 0) - 0.01 / grid_size;
}

GroundTruth read_deep_sea(JsonReader input) {
  const int grid_size = input.get_integer("size");
  return {
      {.state_count = grid_size * grid_size, .episode_length = grid_size, .layout = Layout::grid},
      add_deep_sea_state,
      false};
}

}  // namespace

EnvironmentKind declare_deep_sea_environment() {
  return make_mdp_kind(
      {.id = "deep-sea",
       .title = "DeepSea",
       .summary =
           "Each step moves down one row and left or right; which action goes right varies by "
           "cell. Right has a small cost, but going right every time reaches the only large "
           "reward.",
       .source = "Osband, Van Roy, Russo and Wen (2019)"},
      {declare_integer("size", "Size N", 10.0, {1, 50}, {2, 30}, "The grid has N by N states.")},
      read_deep_sea, false);
}

}  // namespace regretlab::mdp
