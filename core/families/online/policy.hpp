#pragma once

#include <cstdint>
#include <memory>

#include "core/catalogue/policy_list.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab::online {

enum class ActionSetKind : std::uint8_t { ball, cube };

// The problem parameters that a policy may read before round 1.
struct Problem {
  ActionSetKind set_kind;
  int dimension;
  double horizon;
  double max_squared_loss;  // Upper bound on |y|^2.

  // Both sets are products of unit balls: the ball is one block of d coordinates, and the cube is d
  // blocks of one.
  int get_block_count() const { return set_kind == ActionSetKind::ball ? 1 : dimension; }
  int get_block_size() const { return dimension / get_block_count(); }
};

// Has no extra fields, since no default or bound depends on the losses.
struct GroundTruth : Problem {};

class Learner {
 public:
  virtual ~Learner() = default;
  // The point to be played in the next round.
  virtual VectorView get_point() const = 0;
  virtual void learn(VectorView loss) = 0;
  // The two terms of the bound on the regret so far.
  virtual double get_divergence_term() const = 0;
  virtual double get_stability_term() const = 0;
  virtual std::unique_ptr<Learner> clone() const = 0;
};

using Policies = PolicyList<GroundTruth, Learner>;
using PolicyKind = Policies::Registration;

const Policies& get_policies();

}  // namespace regretlab::online
