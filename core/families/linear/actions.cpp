#include "core/families/linear/actions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace regretlab::linear {
namespace {

// Returns the block matrix [A -A].
Matrix append_negated_columns(const Matrix& a) {
  Matrix augmented_matrix(a.rows(), 2 * a.cols());
  add_scaled(augmented_matrix.entries().first(a.entries().size()), 1, a.entries());
  add_scaled(augmented_matrix.entries().last(a.entries().size()), -1, a.entries());
  return augmented_matrix;
}

// Depth-first search that activates one constraint per level. Maintains a point on all active
// constraints and an orthonormal basis of their normals.
struct VertexSearch {
  Matrix normals;
  VectorView limits;
  int max_count;
  int dimension = normals.rows();
  Matrix basis{dimension, dimension};
  Matrix points{dimension, dimension + 1};
  Matrix vertices{dimension, max_count + 1};
  int vertex_count = 0;

  void activate_constraints(int depth, int first_row_index) {
    if (depth == dimension) return add_vertex(points.column(depth));
    for (int row_index = first_row_index;
         row_index + dimension - depth <= normals.cols() && vertex_count <= max_count;
         ++row_index) {
      const VectorView normal = normals.column(row_index);
      const auto orthogonal_component = basis.column(depth);
      std::ranges::copy(normal, orthogonal_component.begin());
      for (int i = 0; i < depth; ++i)
        add_scaled(orthogonal_component, -dot(orthogonal_component, basis.column(i)),
                   basis.column(i));
      const double length = std::sqrt(dot(orthogonal_component, orthogonal_component));
      if (length <= 1e-10 * max_abs(normal)) continue;
      scale_vector(orthogonal_component, 1 / length);
      const auto point = points.column(depth + 1);
      std::ranges::copy(points.column(depth), point.begin());
      add_scaled(point, (limits[row_index] - dot(normal, point)) / length, orthogonal_component);
      activate_constraints(depth + 1, row_index + 1);
    }
  }

  void add_vertex(VectorView point) {
    const double tolerance = 1e-9 * max_abs(point);
    for (int row_index = 0; row_index < normals.cols(); ++row_index) {
      const VectorView normal = normals.column(row_index);
      if (dot(normal, point) > limits[row_index] + tolerance * max_abs(normal)) return;
    }
    const auto is_close = [tolerance](double x, double y) { return std::abs(x - y) <= tolerance; };
    for (int vertex_index = 0; vertex_index < vertex_count; ++vertex_index) {
      if (std::ranges::equal(point, vertices.column(vertex_index), is_close)) return;
    }
    std::ranges::copy(point, vertices.column(vertex_count++).begin());
  }
};

}  // namespace

void draw_direction(Rng& rng, std::span<double> out) {
  for (double& x : out) x = rng.normal();
  scale_vector(out, 1 / std::sqrt(dot(out, out)));
}

ActionList::ActionList(Matrix action_rows)
    : rows_(std::move(action_rows)), columns_(rows_.transposed()) {}

void ActionList::resample_actions(Rng& rng) {
  for (int arm = 0; arm < size(); ++arm) {
    draw_direction(rng, columns_.column(arm));
    for (int i = 0; i < rows_.cols(); ++i) rows_(arm, i) = columns_(i, arm);
  }
}

Polytope::Polytope(const Matrix& a, VectorView b)
    : program_(append_negated_columns(a), b), objective_(2 * a.cols()), solution_(2 * a.cols()) {}

bool Polytope::find_maximiser(VectorView direction, std::span<double> out) {
  const std::size_t dimension = direction.size();
  for (std::size_t i = 0; i < dimension; ++i) {
    objective_[i] = direction[i];
    objective_[dimension + i] = -direction[i];
  }
  if (!program_.maximise(objective_, solution_)) return false;
  for (std::size_t i = 0; i < dimension; ++i) out[i] = solution_[i] - solution_[dimension + i];
  return true;
}

std::optional<Matrix> enumerate_vertices(const Matrix& a, VectorView b, int max_count) {
  VertexSearch search{.normals = a.transposed(), .limits = b, .max_count = max_count};
  search.activate_constraints(0, 0);
  if (search.vertex_count > max_count) return std::nullopt;
  Matrix vertices(a.cols(), search.vertex_count);
  add_scaled(vertices.entries(), 1, search.vertices.entries());
  return vertices.transposed();
}

Matrix enumerate_cube_vertices(int dimension) {
  Matrix vertices(1 << dimension, dimension);
  for (int vertex_index = 0; vertex_index < vertices.rows(); ++vertex_index) {
    for (int i = 0; i < dimension; ++i)
      vertices(vertex_index, i) = ((vertex_index >> i) & 1) == 0 ? 1 : -1;
  }
  return vertices;
}

void Region::find_maximiser(VectorView direction, Ties ties, Rng& rng, std::span<double> out) {
  const double max_magnitude = max_abs(direction);
  if (kind == ActionSetKind::cube) {
    for (std::size_t i = 0; i < out.size(); ++i) {
      const bool is_tied = std::abs(direction[i]) <= score_tolerance * max_magnitude;
      out[i] = (is_tied ? break_tie(2, ties, rng) == 0 : direction[i] > 0) ? 1 : -1;
    }
    return;
  }
  std::ranges::copy(direction, out.begin());
  if (max_magnitude > 0) {
    for (double& x : out) x /= max_magnitude;
  } else if (ties == Ties::first) {
    out[0] = 1;
  } else {
    draw_direction(rng, out);
  }
  if (polytope) {
    polytope->find_maximiser(out, out);
  } else {
    scale_vector(out, 1 / std::sqrt(dot(out, out)));
  }
}

}  // namespace regretlab::linear
