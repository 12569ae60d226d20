#include "core/families/semibandit/scenario.hpp"

namespace regretlab::semibandit {
namespace {

// Dynamic programming in topological order, since Dijkstra's method fails on negative costs.
class Paths final : public ActionSet {
 public:
  Paths(int node_count, std::vector<Edge> edges)
      : edges_(std::move(edges)), best_scores_(node_count), incoming_edges_(node_count) {}

  void maximise(VectorView scores, Action& action) override {
    std::ranges::fill(best_scores_, -infinite_cost);
    best_scores_.front() = 0;
    for (int edge_index = 0; edge_index < std::ssize(edges_); ++edge_index) {
      const auto [tail, head] = edges_[edge_index];
      if (best_scores_[tail] + scores[edge_index] <= best_scores_[head]) continue;
      best_scores_[head] = best_scores_[tail] + scores[edge_index];
      incoming_edges_[head] = edge_index;
    }
    trace_back_path(action);
  }

  // A tied edge becomes its head's incoming edge with probability equal to the fraction of optimal
  // paths that end with it.
  void maximise_with_random_ties(VectorView scores, Rng& rng, Action& action) override {
    maximise(scores, action);
    const double tolerance = 1e-13 * static_cast<double>(action.size()) * max_abs(scores);
    path_counts_.assign(best_scores_.size(), 0);
    path_counts_.front() = 1;
    for (int edge_index = 0; edge_index < std::ssize(edges_); ++edge_index) {
      const auto [tail, head] = edges_[edge_index];
      if (best_scores_[tail] + scores[edge_index] < best_scores_[head] - tolerance) continue;
      path_counts_[head] = std::min(path_counts_[head] + path_counts_[tail], 1e300);
      if (path_counts_[head] == path_counts_[tail] ||
          rng.uniform() * path_counts_[head] < path_counts_[tail])
        incoming_edges_[head] = edge_index;
    }
    trace_back_path(action);
  }

 private:
  void trace_back_path(Action& action) const {
    action.clear();
    for (auto node_index = static_cast<int>(best_scores_.size()) - 1; node_index != 0;
         node_index = edges_[action.back()].tail)
      action.push_back(incoming_edges_[node_index]);
    std::ranges::reverse(action);
  }

  std::vector<Edge> edges_;
  Vector best_scores_;
  Vector path_counts_;
  std::vector<int> incoming_edges_;
};

ActionSetSpecification read_paths(const JsonReader& input) {
  const Graph graph = read_dag(input);
  return {Problem::SetKind::paths, graph, [graph](int) {
            return make_paths(static_cast<int>(graph.positions.size()), graph.edges);
          }};
}

}  // namespace

std::unique_ptr<ActionSet> make_paths(int node_count, std::vector<Edge> edges) {
  return std::make_unique<Paths>(node_count, std::move(edges));
}

EnvironmentKind declare_paths_environment() {
  return make_semibandit_kind(
      {.id = "paths",
       .title = "Shortest paths",
       .summary = "Pick a path from the source to the sink, and observe each edge's loss."},
      make_graph_parameters(true), read_paths);
}

}  // namespace regretlab::semibandit
