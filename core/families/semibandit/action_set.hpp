#pragma once

// Each combinatorial action set is represented by a linear-optimisation oracle.
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <limits>
#include "core/numeric/linalg/dense.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::semibandit {

// The indices of the chosen coordinates.
using Action = std::vector<int>;

// `tail` and `head` are 0-based node indices.
struct Edge {
  int tail;
  int head;
};

// Not thread-safe: instances hold scratch buffers.
class ActionSet {
 public:
  virtual ~ActionSet() = default;
  // Writes an action with the maximum total score to `action`. Scores may be negative.
  virtual void maximise(VectorView scores, Action& action) = 0;

  // Like maximise(), with random tie-breaking: uniform for m-sets and paths, and otherwise by
  // randomly relabelling the edges or nodes.
  virtual void maximise_with_random_ties(VectorView scores, Rng& rng, Action& action) = 0;
};

std::unique_ptr<ActionSet> make_m_sets(int coordinate_count, int m);
// Paths from node 0 to the last node. Every edge must lie on such a path, and `edges` must be
// sorted by tail.
std::unique_ptr<ActionSet> make_paths(int node_count, std::vector<Edge> edges);
// Coordinate i * size + j matches left i to right j.
std::unique_ptr<ActionSet> make_matchings(int size);
// If the graph is not connected, the oracle returns spanning forests.
std::unique_ptr<ActionSet> make_spanning_trees(int node_count, std::vector<Edge> edges);

// Helpers for the oracles.
inline constexpr double infinite_cost = std::numeric_limits<double>::infinity();
// Both functions set `indices` to 0, ..., size - 1: in order, or after a Fisher-Yates shuffle.
void fill_indices(std::vector<int>& indices, std::size_t size);
void draw_permutation(std::vector<int>& indices, int size, Rng& rng);
// Maximises with coordinate i relabelled as order[i]. The relabelling must map `action_set` onto
// itself.
void maximise_relabelled(ActionSet& action_set, VectorView scores, const std::vector<int>& order,
                         Vector& relabelled_scores, Action& action);

double sum_over_action(VectorView values, const Action& action);

// Lists every action using only the oracle. Returns nullopt if there are more than `max_count`.
std::optional<std::vector<Action>> enumerate_actions(ActionSet& action_set, int coordinate_count,
                                                     int max_count);

}  // namespace regretlab::semibandit
