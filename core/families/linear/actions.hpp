#pragma once

#include <cstdint>
#include <optional>

#include "core/numeric/argmax/argmax.hpp"
#include "core/numeric/linalg/dense.hpp"
#include "core/numeric/optimisation/linear_program.hpp"

namespace regretlab::linear {

enum class ActionSetKind : std::uint8_t { list, fresh, ball, cube, polytope };

// Writes a uniformly random point of the unit sphere to `out`.
void draw_direction(Rng& rng, std::span<double> out);

// A finite action set, stored twice: one action per row for scoring all actions, and one per column
// for reading a single action.
class ActionList {
 public:
  ActionList() = default;
  explicit ActionList(Matrix action_rows);

  int size() const { return rows_.rows(); }
  VectorView operator[](int arm) const { return columns_.column(arm); }
  // All action vectors, concatenated.
  VectorView get_entries() const { return columns_.entries(); }

  // Writes <a, weights> for each action a to `out`.
  void compute_scores(VectorView weights, std::span<double> out) const {
    multiply(rows_, weights, out);
  }

  // Replaces every action with a random unit vector.
  void resample_actions(Rng& rng);

 private:
  Matrix rows_;
  Matrix columns_;
};

// Scores that differ by at most this fraction of the largest score magnitude are tied. Updates
// leave rounding errors in scores that are equal in exact arithmetic.
inline constexpr double score_tolerance = 1e-12;

// Returns the minimum score that ties with the maximum of `scores`.
double compute_tie_threshold(VectorView scores);

int argmax(VectorView scores, Ties ties, Rng& rng);

// {a : A a <= b}.
class Polytope {
 public:
  Polytope(const Matrix& a, VectorView b);

  bool is_empty() const { return !program_.is_feasible(); }

  // Writes the maximiser of <a, direction> to `out`. Returns false if there is no maximum.
  bool find_maximiser(VectorView direction, std::span<double> out);

 private:
  // Uses the substitution a = x - y, with x >= 0 and y >= 0.
  LinearProgram program_;
  Vector objective_;
  Vector solution_;
};

// Returns the vertices of a bounded {a : A a <= b} as rows, or nullopt if there are more than
// `max_count`. Tests every subset of d constraints.
std::optional<Matrix> enumerate_vertices(const Matrix& a, VectorView b, int max_count);

// Returns the 2^d vertices of [-1, 1]^d as rows.
Matrix enumerate_cube_vertices(int dimension);

// A continuous action set: the unit ball, the cube or a polytope.
struct Region {
  ActionSetKind kind;
  std::optional<Polytope> polytope;

  // Writes the action that maximises <a, direction>.
  void find_maximiser(VectorView direction, Ties ties, Rng& rng, std::span<double> out);
};

}  // namespace regretlab::linear
