#include "core/families/semibandit/scenario.hpp"

namespace regretlab::semibandit {
namespace {

// Kruskal's algorithm.
class SpanningTrees final : public ActionSet {
 public:
  SpanningTrees(int node_count, std::vector<Edge> edges)
      : node_count_(node_count), edges_(std::move(edges)) {}

  void maximise(VectorView scores, Action& action) override {
    fill_indices(tie_ranks_, edges_.size());
    build_tree(scores, action);
  }

  void maximise_with_random_ties(VectorView scores, Rng& rng, Action& action) override {
    draw_permutation(tie_ranks_, static_cast<int>(edges_.size()), rng);
    build_tree(scores, action);
  }

 private:
  void build_tree(VectorView scores, Action& action) {
    fill_indices(parents_, node_count_);
    fill_indices(edge_order_, edges_.size());
    std::ranges::sort(edge_order_, [&](int a, int b) {
      return scores[a] == scores[b] ? tie_ranks_[a] < tie_ranks_[b] : scores[a] > scores[b];
    });
    action.clear();
    for (const int edge_index : edge_order_) {
      const int tail_root = find_set_root(edges_[edge_index].tail);
      const int head_root = find_set_root(edges_[edge_index].head);
      if (tail_root == head_root) continue;
      parents_[tail_root] = head_root;
      action.push_back(edge_index);
    }
  }

  int find_set_root(int node_index) {
    while (parents_[node_index] != node_index)
      node_index = parents_[node_index] = parents_[parents_[node_index]];
    return node_index;
  }

  int node_count_;
  std::vector<Edge> edges_;
  std::vector<int> tie_ranks_;  // Order among edges with equal scores.
  std::vector<int> parents_;
  std::vector<int> edge_order_;
};

ActionSetSpecification read_spanning_trees(const JsonReader& input) {
  const Graph graph = read_connected_graph(input);
  return {.graph = graph, .make_action_set = [graph](int) {
            return make_spanning_trees(static_cast<int>(graph.positions.size()), graph.edges);
          }};
}

}  // namespace

std::unique_ptr<ActionSet> make_spanning_trees(int node_count, std::vector<Edge> edges) {
  return std::make_unique<SpanningTrees>(node_count, std::move(edges));
}

EnvironmentKind declare_spanning_trees_environment() {
  return make_semibandit_kind(
      {.id = "spanning-trees",
       .title = "Spanning trees",
       .summary = "Pick a tree that joins every node, and observe each edge's loss."},
      make_graph_parameters(false), read_spanning_trees);
}

}  // namespace regretlab::semibandit
