#pragma once

#include <vector>

#include "core/catalogue/json_access.hpp"
#include "core/catalogue/parameter.hpp"
#include "core/families/semibandit/action_set.hpp"

namespace regretlab::semibandit {

inline constexpr int max_coordinate_count = 5000;

struct Graph {
  // Each node's (x, y) position in the diagram, in [0, 1], with y downwards.
  std::vector<std::pair<double, double>> positions;
  std::vector<Edge> edges;
  // The 0-based index of each node and edge in the document. `input_edge_count` includes the edges
  // that were pruned.
  std::vector<int> node_numbers;
  std::vector<int> edge_numbers;
  int input_edge_count = 0;
};

std::vector<Parameter> make_graph_parameters(bool has_paths);

// The readers throw InputError. read_dag() prunes unused edges and sorts the rest as make_paths()
// requires.
Graph read_dag(const JsonReader& input);
Graph read_connected_graph(const JsonReader& input);
Graph make_complete_bipartite(int size);

}  // namespace regretlab::semibandit
