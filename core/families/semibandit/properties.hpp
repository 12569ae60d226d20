#pragma once

#include <optional>
#include <vector>

#include "core/catalogue/properties.hpp"

namespace regretlab::semibandit {

// Each `document_index` is the zero-based index in the document's list of nodes or edges.
struct NodeDescription {
  double x, y;
  int document_index;
  FIELDS(x, y, document_index)
};

struct EdgeDescription {
  int tail, head;
  int document_index;
  FIELDS(tail, head, document_index)
};

struct SemibanditProperties : ScenarioProperties {
  using Base = ScenarioProperties;
  // The mean losses in the document's order, if they are fixed.
  std::optional<Vector> loss_means;
  // Set if the coordinates are the edges of a graph.
  std::optional<std::vector<NodeDescription>> nodes;
  std::optional<std::vector<EdgeDescription>> edges;
  FIELDS(loss_means, nodes, edges)
};

}  // namespace regretlab::semibandit
