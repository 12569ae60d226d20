#include "core/families/linear/scenario.hpp"

namespace regretlab::linear {
namespace {

constexpr int max_node_count = 400;

Graph make_grid_graph(int row_count, int column_count) {
  if (row_count * column_count > max_node_count)
    throw InputError("cols", "times `rows` must be at most " + to_text(max_node_count));
  Graph graph{row_count * column_count, column_count,
              Matrix(2 * row_count * column_count - row_count - column_count, 3)};
  int edge_index = 0;
  const auto add_edge = [&](int i, int j) {
    graph.edges(edge_index, 0) = i;
    graph.edges(edge_index, 1) = j;
    graph.edges(edge_index++, 2) = 1;
  };
  for (int node_index = 0; node_index < graph.node_count; ++node_index) {
    if ((node_index + 1) % column_count != 0) add_edge(node_index, node_index + 1);
    if (node_index + column_count < graph.node_count)
      add_edge(node_index, node_index + column_count);
  }
  return graph;
}

Graph make_edge_list_graph(int node_count, const Matrix& edge_table) {
  if (edge_table.cols() != 2 && edge_table.cols() != 3)
    throw InputError("edges[0]", "must be two nodes, or two nodes and a weight");
  Graph graph{node_count, 0, Matrix(edge_table.rows(), 3)};
  for (int edge_index = 0; edge_index < edge_table.rows(); ++edge_index) {
    for (int endpoint_index = 0; endpoint_index < 2; ++endpoint_index) {
      const double node_number = edge_table(edge_index, endpoint_index);
      if (node_number < 1 || node_number > node_count || node_number != std::trunc(node_number)) {
        throw InputError(
            "edges" + format_subscript(edge_index) + format_subscript(endpoint_index),
            "must be a node from 1 to " + to_text(node_count) + ", not " + to_text(node_number));
      }
      graph.edges(edge_index, endpoint_index) = node_number - 1;
    }
    graph.edges(edge_index, 2) = edge_table.cols() == 3 ? edge_table(edge_index, 2) : 1;
  }
  return graph;
}

Graph read_graph(JsonReader input) {
  if (input.has_key("edges"))
    return make_edge_list_graph(input.get_integer("nodes"), input.get_table("edges"));
  return input.has_key("rows")
             ? make_grid_graph(input.get_integer("rows"), input.get_integer("cols"))
             : make_grid_graph(1, input.get_integer("nodes"));
}

std::unique_ptr<Scenario> make_graph_scenario(const Json& environment, std::int64_t horizon) {
  const JsonReader input(environment);
  GroundTruth truth;
  truth.graph = prefix_error_path("graph", [&] { return read_graph(input.get_object("graph")); });
  truth.dimension = truth.graph.node_count;
  truth.horizon = static_cast<double>(horizon);
  truth.variance = input.get_number("variance");
  truth.actions = ActionList(Matrix::identity(truth.dimension));
  if (input.has_key("means")) {
    if (input.has_key("prior")) throw InputError("prior", "cannot be used with `means`");
    truth.theta = input.get_list("means");
    check_per_arm_length("means", truth.theta.size(), truth.dimension);
  } else if (input.has_key("prior")) {
    truth.prior_root = truth.graph.compute_prior_root(1, Graph::prior_lambda);
    truth.prior_variance = input.get_object("prior").get_number("variance");
    scale_vector(truth.prior_root.entries(), std::sqrt(truth.prior_variance));
  } else {
    throw InputError("means", "is missing; give it, or `prior`");
  }
  return make_scenario(std::move(truth), get_spectral_policies());
}

Parameter make_graph_parameter() {
  const Parameter nodes_parameter =
      declare_integer("nodes", "Nodes", 20.0, {1, max_node_count}, {2, 100},
                      "The number of nodes. Each node is an arm.");
  return {
      .key = "graph",
      .label = "Graph",
      .type = Type::kind,
      .help = "The graph that defines which arms are neighbours.",
      .kinds = {
          {{.id = "grid", .title = "A grid"},
           {declare_integer("rows", "Rows", 6.0, {1, max_node_count}, {1, 20},
                            "Nodes are numbered row by row."),
            declare_integer("cols", "Columns", 6.0, {1, max_node_count}, {1, 20},
                            "Each node is joined to the four around it.")}},
          {{.id = "path", .title = "A path"}, {nodes_parameter}},
          {{.id = "edges", .title = "Edge list"},
           {nodes_parameter,
            declare_table("edges", "Edges", Required{}, {0, 1e4},
                          "One row for each edge: two node numbers, starting at 1, and an optional "
                          "weight.")}}}};
}

}  // namespace

EnvironmentKind declare_graph_environment() {
  return {
      .kind =
          {{.id = "graph",
            .title = "Graph",
            .summary = "Gaussian arms on the nodes of a graph, where neighbours tend to "
                       "have similar means."},
           {make_graph_parameter(),
            declare_list("means", "Means", Omitted{}, {-1e6, 1e6},
                         "One mean reward for each node."),
            make_prior_parameter(
                "Used instead of fixed means: each run draws its own from a normal distribution "
                "whose precision matrix is (Laplacian + 0.1 I)/v."),
            make_variance_parameter("The variance of a reward, not its standard deviation."),
            declare_names(
                "The names of the nodes. A node without a name is shown by its number.")}},
      .traits = {bandit::gaussian, bandit::unbounded},
      .families = {"spectral", "finite"},
      .make_scenario = make_graph_scenario};
}

}  // namespace regretlab::linear
