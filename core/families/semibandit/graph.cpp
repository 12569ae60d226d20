#include "core/families/semibandit/graph.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "core/catalogue/declare.hpp"
#include "core/catalogue/input_error.hpp"

namespace regretlab::semibandit {
namespace {

double normalise_position(int index, int position_count) {
  return position_count > 1 ? index / (position_count - 1.0) : 0.5;
}

// Numbers the nodes and edges in their current order.
Graph assign_numbers(Graph graph) {
  graph.input_edge_count = static_cast<int>(graph.edges.size());
  for (int edge_index = 0; edge_index < graph.input_edge_count; ++edge_index)
    graph.edge_numbers.push_back(edge_index);
  for (int node_index = 0; node_index < std::ssize(graph.positions); ++node_index)
    graph.node_numbers.push_back(node_index);
  return graph;
}

Graph make_grid(int row_count, int column_count) {
  Graph graph;
  for (int node_index = 0; node_index < row_count * column_count; ++node_index) {
    graph.positions.emplace_back(normalise_position(node_index % column_count, column_count),
                                 normalise_position(node_index / column_count, row_count));
    if ((node_index + 1) % column_count != 0) graph.edges.push_back({node_index, node_index + 1});
    if (node_index + column_count < row_count * column_count)
      graph.edges.push_back({node_index, node_index + column_count});
  }
  return assign_numbers(std::move(graph));
}

// Binomial bridge: each step goes up or down, and every path ends at its starting height.
Graph make_bridge(int stage_count) {
  if (stage_count % 2 != 0) throw InputError("stages", "must be even, so that the bridge closes");
  Graph graph;
  for (int stage_index = 0; stage_index <= stage_count; ++stage_index) {
    const int stage_size = 1 + std::min(stage_index, stage_count - stage_index);
    const int row_offset = 2 * stage_index < stage_count ? 0 : 1;
    for (int row_index = 0; row_index < stage_size; ++row_index) {
      const auto node_index = static_cast<int>(graph.positions.size());
      graph.positions.emplace_back(normalise_position(stage_index, stage_count + 1),
                                   0.5 + (2.0 * row_index + 1 - stage_size) / stage_count);
      if (row_index >= row_offset)
        graph.edges.push_back({node_index, node_index + stage_size - row_offset});
      if (row_index + row_offset < stage_size)
        graph.edges.push_back({node_index, node_index + stage_size - row_offset + 1});
    }
  }
  return assign_numbers(std::move(graph));
}

// Builds a graph from the edge list `table`, with the nodes laid out on a circle.
Graph read_edge_list(const Matrix& table) {
  if (table.cols() != 2) throw InputError("edges[0]", "must hold two nodes");
  Graph graph;
  int node_count = 0;
  for (int row_index = 0; row_index < table.rows(); ++row_index) {
    const Edge edge{static_cast<int>(table(row_index, 0)) - 1,
                    static_cast<int>(table(row_index, 1)) - 1};
    if (edge.tail + 1 != table(row_index, 0) || edge.head + 1 != table(row_index, 1) ||
        edge.tail == edge.head)
      throw InputError("edges" + format_subscript(row_index),
                       "must join two different whole-numbered nodes");
    graph.edges.push_back(edge);
    node_count = std::max({node_count, edge.tail + 1, edge.head + 1});
  }
  for (int node_index = 0; node_index < node_count; ++node_index) {
    const double angle = 2 * std::numbers::pi * node_index / node_count;
    graph.positions.emplace_back((1 - std::cos(angle)) / 2, (1 - std::sin(angle)) / 2);
  }
  return assign_numbers(std::move(graph));
}

using EdgeLists = std::vector<std::vector<int>>;

// Kahn's algorithm. Each node that it leaves unsorted has an incoming edge from another such node,
// so following those edges backwards reaches a cycle.
std::vector<int> sort_topologically(const Graph& graph, const EdgeLists& outgoing_edges) {
  std::vector<int> in_degrees(outgoing_edges.size());
  for (const Edge edge : graph.edges) ++in_degrees[edge.head];
  std::vector<int> topological_order;
  for (int node_index = 0; node_index < std::ssize(outgoing_edges); ++node_index) {
    if (in_degrees[node_index] == 0) topological_order.push_back(node_index);
  }
  for (std::size_t order_index = 0; order_index < topological_order.size(); ++order_index) {
    for (const int edge_index : outgoing_edges[topological_order[order_index]]) {
      if (--in_degrees[graph.edges[edge_index].head] == 0)
        topological_order.push_back(graph.edges[edge_index].head);
    }
  }
  if (topological_order.size() == outgoing_edges.size()) return topological_order;
  std::vector<int> incoming_edges(outgoing_edges.size());
  int cycle_edge_index = 0;
  for (int edge_index = 0; edge_index < graph.input_edge_count; ++edge_index) {
    if (in_degrees[graph.edges[edge_index].tail] > 0)
      cycle_edge_index = incoming_edges[graph.edges[edge_index].head] = edge_index;
  }
  for (std::size_t step = 0; step < outgoing_edges.size(); ++step)
    cycle_edge_index = incoming_edges[graph.edges[cycle_edge_index].tail];
  const auto [tail, head] = graph.edges[cycle_edge_index];
  throw InputError(
      "edges" + format_subscript(cycle_edge_index),
      "lies on a cycle: node " + to_text(head + 1) + " leads back to node " + to_text(tail + 1));
}

// Lays out one column per depth, where a node's depth is the length of the longest path to it.
void lay_out_in_layers(Graph& dag) {
  std::vector<int> depths(dag.node_numbers.size());
  for (const auto [tail, head] : dag.edges) depths[head] = std::max(depths[head], depths[tail] + 1);
  std::vector<int> layer_sizes(depths.back() + 1);
  for (const int depth : depths) ++layer_sizes[depth];
  const int max_layer_size = std::ranges::max(layer_sizes);
  std::vector<int> positioned_counts(layer_sizes.size());
  for (const int depth : depths) {
    const double offset = positioned_counts[depth]++ - (layer_sizes[depth] - 1) / 2.0;
    // If every layer has one node, the nodes alternate vertically, so that edges that skip layers
    // do not overlap.
    const double alternating_offset = depth == 0 || depth == depths.back() ? 0 : 0.5 - depth % 2;
    dag.positions.emplace_back(
        normalise_position(depth, depths.back() + 1),
        0.5 + (max_layer_size > 1 ? offset / (max_layer_size - 1) : alternating_offset));
  }
}

int read_node(const JsonReader& input, const char* key, int default_node, int node_count) {
  const int node_index = input.is_number(key) ? input.get_integer(key) - 1 : default_node;
  if (node_index >= node_count)
    throw InputError(key, "must be a node, from 1 to " + to_text(node_count));
  return node_index;
}

Graph prune_to_paths(const Graph& graph, const JsonReader& input) {
  const auto node_count = static_cast<int>(graph.positions.size());
  const int source = read_node(input, "source", 0, node_count);
  const int sink = read_node(input, "sink", node_count - 1, node_count);
  EdgeLists outgoing_edges(node_count);
  for (int edge_index = 0; edge_index < graph.input_edge_count; ++edge_index)
    outgoing_edges[graph.edges[edge_index].tail].push_back(edge_index);
  const std::vector<int> topological_order = sort_topologically(graph, outgoing_edges);
  std::vector<char> reaches_sink(node_count);
  reaches_sink[sink] = 1;
  for (const int node_index : std::views::reverse(topological_order)) {
    for (const int edge_index : outgoing_edges[node_index]) {
      if (reaches_sink[graph.edges[edge_index].head] != 0) reaches_sink[node_index] = 1;
    }
  }
  if (source == sink || reaches_sink[source] == 0) {
    throw InputError("edges", "has no route from the source, node " + to_text(source + 1) +
                                  ", to the sink, node " + to_text(sink + 1));
  }
  Graph dag{.input_edge_count = graph.input_edge_count};
  std::vector<char> is_used(node_count);
  std::vector<int> new_indices(node_count);
  is_used[source] = 1;
  for (const int node_index : topological_order) {
    if (is_used[node_index] == 0) continue;
    new_indices[node_index] = static_cast<int>(dag.node_numbers.size());
    dag.node_numbers.push_back(node_index);
    for (const int edge_index : outgoing_edges[node_index]) {
      if (reaches_sink[graph.edges[edge_index].head] == 0) continue;
      is_used[graph.edges[edge_index].head] = 1;
      dag.edge_numbers.push_back(edge_index);
    }
  }
  for (const int edge_index : dag.edge_numbers)
    dag.edges.push_back(
        {new_indices[graph.edges[edge_index].tail], new_indices[graph.edges[edge_index].head]});
  lay_out_in_layers(dag);
  return dag;
}

}  // namespace

std::vector<Parameter> make_graph_parameters(bool has_paths) {
  constexpr Range side_range{.low = 2, .high = 50};
  constexpr Range slider_range{.low = 2, .high = 10};
  constexpr Range node_range{.low = 1, .high = max_coordinate_count};
  std::vector<Parameter> parameters{
      declare_integer("rows", "Rows", 4.0, side_range, slider_range,
                      "The number of rows of nodes in the grid. Each node has an edge to the "
                      "right, and then an edge down."),
      declare_integer("cols", "Columns", 4.0, side_range, slider_range,
                      "The number of columns of nodes in the grid."),
      declare_table(
          "edges", "Edges", Omitted{}, node_range,
          "Used instead of the grid: one row for each edge, with two node numbers starting at 1.")};
  parameters.back().max_length = max_coordinate_count;
  parameters.push_back(
      declare_names("The names of the nodes. A node without a name is shown by its number."));
  if (!has_paths) return parameters;
  parameters.push_back(
      declare_integer("source", "Source", Automatic{"node 1"}, node_range, {0, 0},
                      "The node where paths start. It applies only with a table of edges."));
  parameters.push_back(
      declare_integer("sink", "Sink", Automatic{"the highest-numbered node"}, node_range, {0, 0},
                      "The node where paths end. It applies only with a table of edges."));
  parameters.push_back(declare_integer("stages", "Stages", Omitted{}, {.low = 2, .high = 98},
                                       {0, 0},
                                       "Used instead of the grid: a binomial bridge whose paths "
                                       "have this many steps. The number must be even."));
  return parameters;
}

Graph read_dag(const JsonReader& input) {
  for (const char* key : {"source", "sink"}) {
    if (input.is_number(key) && !input.has_key("edges")) throw InputError(key, "needs `edges`");
  }
  if (input.has_key("stages")) {
    if (input.has_key("edges")) throw InputError("stages", "cannot be used with `edges`");
    return make_bridge(input.get_integer("stages"));
  }
  if (input.has_key("edges"))
    return prune_to_paths(read_edge_list(input.get_table("edges")), input);
  return make_grid(input.get_integer("rows"), input.get_integer("cols"));
}

Graph read_connected_graph(const JsonReader& input) {
  if (!input.has_key("edges"))
    return make_grid(input.get_integer("rows"), input.get_integer("cols"));
  Graph graph = read_edge_list(input.get_table("edges"));
  const auto node_count = static_cast<int>(graph.positions.size());
  Action forest;
  make_spanning_trees(node_count, graph.edges)->maximise(Vector(graph.edges.size()), forest);
  if (const auto component_count = static_cast<double>(node_count - std::ssize(forest));
      component_count > 1) {
    throw InputError("edges", "must connect every node, but leaves " + to_text(component_count) +
                                  " separate parts");
  }
  return graph;
}

Graph make_complete_bipartite(int size) {
  Graph graph;
  for (int node_index = 0; node_index < 2 * size; ++node_index)
    graph.positions.emplace_back(node_index < size ? 0 : 1,
                                 normalise_position(node_index % size, size));
  for (int edge_index = 0; edge_index < size * size; ++edge_index)
    graph.edges.push_back({edge_index / size, size + edge_index % size});
  return assign_numbers(std::move(graph));
}

}  // namespace regretlab::semibandit
