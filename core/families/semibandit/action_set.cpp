#include "core/families/semibandit/action_set.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

namespace regretlab::semibandit {

void fill_indices(std::vector<int>& indices, std::size_t size) {
  indices.resize(size);
  std::iota(indices.begin(), indices.end(), 0);  // NOLINT(modernize-use-ranges): libc++ lacks it.
}

void draw_permutation(std::vector<int>& indices, int size, Rng& rng) {
  fill_indices(indices, size);
  for (int index = size - 1; index > 0; --index)
    std::swap(indices[index], indices[rng.uniform_int(index + 1)]);
}

void maximise_relabelled(ActionSet& action_set, VectorView scores, const std::vector<int>& order,
                         Vector& relabelled_scores, Action& action) {
  relabelled_scores.clear();
  for (const int coordinate : order) relabelled_scores.push_back(scores[coordinate]);
  action_set.maximise(relabelled_scores, action);
  for (int& coordinate : action) coordinate = order[coordinate];
}

double sum_over_action(VectorView values, const Action& action) {
  double total = 0;
  for (const int coordinate : action) total += values[coordinate];
  return total;
}

// Lawler's partition. A score of 1 requires a coordinate and -1 forbids it. No action contains
// another, so every other action of a subproblem omits some free coordinate of the one found; the
// first such coordinate defines a new subproblem.
std::optional<std::vector<Action>> enumerate_actions(ActionSet& action_set, int coordinate_count,
                                                     int max_count) {
  std::vector<Action> actions(1);
  std::vector<std::vector<signed char>> subproblems{std::vector<signed char>(coordinate_count)};
  Vector scores(coordinate_count);
  action_set.maximise(scores, actions.front());
  Action candidate_action;
  for (std::size_t action_index = 0; action_index < actions.size(); ++action_index) {
    scores.assign(subproblems[action_index].begin(), subproblems[action_index].end());
    for (const int coordinate : Action(actions[action_index])) {
      if (scores[coordinate] != 0) continue;
      scores[coordinate] = -1;
      action_set.maximise(scores, candidate_action);
      if (sum_over_action(scores, candidate_action) ==
          static_cast<double>(std::ranges::count(scores, 1.0))) {
        if (std::ssize(actions) == max_count) return std::nullopt;
        actions.push_back(candidate_action);
        subproblems.emplace_back(scores.begin(), scores.end());
      }
      scores[coordinate] = 1;
    }
  }
  return actions;
}

}  // namespace regretlab::semibandit
