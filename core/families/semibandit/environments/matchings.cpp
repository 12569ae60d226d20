#include "core/families/semibandit/scenario.hpp"

namespace regretlab::semibandit {
namespace {

// The Hungarian method: each left node is added by a shortest augmenting path, with potentials that
// keep every reduced cost at least 0. Each path starts at the dummy right node `size_`.
class Matchings final : public ActionSet {
 public:
  explicit Matchings(int size) : size_(size), previous_nodes_(size + 1) {}

  void maximise(VectorView scores, Action& action) override {
    left_potentials_.assign(size_, 0);
    right_potentials_.assign(size_ + 1, 0);
    matched_left_nodes_.assign(size_ + 1, -1);
    for (int left_node = 0; left_node < size_; ++left_node) {
      matched_left_nodes_[size_] = left_node;
      slack_.assign(size_, infinite_cost);
      is_reached_.assign(size_ + 1, 0);
      int right_node = size_;
      while (matched_left_nodes_[right_node] >= 0) right_node = relax_edges(right_node, scores);
      for (; right_node != size_; right_node = previous_nodes_[right_node])
        matched_left_nodes_[right_node] = matched_left_nodes_[previous_nodes_[right_node]];
    }
    action.clear();
    for (int right_node = 0; right_node < size_; ++right_node)
      action.push_back(matched_left_nodes_[right_node] * size_ + right_node);
  }

  void maximise_with_random_ties(VectorView scores, Rng& rng, Action& action) override {
    draw_permutation(left_order_, size_, rng);
    draw_permutation(right_order_, size_, rng);
    coordinate_order_.clear();
    for (const int left_node : left_order_) {
      for (const int right_node : right_order_)
        coordinate_order_.push_back(left_node * size_ + right_node);
    }
    maximise_relabelled(*this, scores, coordinate_order_, relabelled_scores_, action);
  }

 private:
  // Relaxes the edges of the left node matched to `from_node`, and returns the nearest unreached
  // right node.
  int relax_edges(int from_node, VectorView scores) {
    is_reached_[from_node] = 1;
    const int left_node = matched_left_nodes_[from_node];
    int nearest_node = -1;
    for (int right_node = 0; right_node < size_; ++right_node) {
      if (is_reached_[right_node] != 0) continue;
      const double reduced_cost = -scores[left_node * size_ + right_node] -
                                  left_potentials_[left_node] - right_potentials_[right_node];
      if (reduced_cost < slack_[right_node]) {
        slack_[right_node] = reduced_cost;
        previous_nodes_[right_node] = from_node;
      }
      if (nearest_node < 0 || slack_[right_node] < slack_[nearest_node]) nearest_node = right_node;
    }
    const double min_slack = slack_[nearest_node];
    for (int right_node = 0; right_node <= size_; ++right_node) {
      if (is_reached_[right_node] == 0) {
        slack_[right_node] -= min_slack;
      } else {
        left_potentials_[matched_left_nodes_[right_node]] += min_slack;
        right_potentials_[right_node] -= min_slack;
      }
    }
    return nearest_node;
  }

  int size_;
  Vector left_potentials_;
  Vector right_potentials_;
  Vector slack_;
  std::vector<int> matched_left_nodes_;
  std::vector<int> previous_nodes_;
  std::vector<char> is_reached_;
  std::vector<int> left_order_;
  std::vector<int> right_order_;
  std::vector<int> coordinate_order_;
  Vector relabelled_scores_;
};

ActionSetSpecification read_matchings(const JsonReader& input) {
  const int size = input.get_integer("size");
  return {.graph = make_complete_bipartite(size),
          .make_action_set = [size](int) { return make_matchings(size); }};
}

}  // namespace

std::unique_ptr<ActionSet> make_matchings(int size) { return std::make_unique<Matchings>(size); }

EnvironmentKind declare_matchings_environment() {
  return make_semibandit_kind(
      {.id = "matchings",
       .title = "Matchings",
       .summary = "Pair each left node with a right one, and observe each pair's loss."},
      {declare_integer("size", "Nodes a side", 4.0, {.low = 1, .high = 30}, {.low = 2, .high = 10},
                       "Coordinates list the first left node's pairs, then the second's.")},
      read_matchings);
}

}  // namespace regretlab::semibandit
