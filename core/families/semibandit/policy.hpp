#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/catalogue/policy_list.hpp"
#include "core/families/semibandit/action_set.hpp"
#include "core/numeric/argmax/argmax.hpp"
#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab::semibandit {

// The problem parameters that a policy may read before round 1.
struct Problem {
  // Identifies the action sets for which some policy has a specialised algorithm.
  enum class SetKind : std::uint8_t { other, m_sets, paths };

  SetKind set_kind;
  int coordinate_count;
  std::shared_ptr<ActionSet> actions;
  // The graph, if the coordinates are edges.
  int node_count = 0;
  std::vector<Edge> edges;
  int m = 0;  // The size of the largest action.
  double horizon = 0;
};

class Learner {
 public:
  virtual ~Learner() = default;
  // Called before round 1, for a learner that has its own random stream.
  virtual void start(Key /*run_key*/) {}
  virtual void choose(double round, PolicyRng& rng, Action& action) = 0;
  // `losses` has one entry per coordinate of `action`, in the same order.
  virtual void learn(const Action& action, VectorView losses, PolicyRng& rng) = 0;
  // Each coordinate's probability of being played; empty if the learner does not compute it.
  virtual Vector get_marginals() const { return {}; }
  // Each coordinate's estimated mean loss after `round_count` rounds; empty if the learner has no
  // estimates.
  virtual Vector get_estimates(double round_count) const = 0;
  virtual std::unique_ptr<Learner> clone() const = 0;

  // The number of coordinate or action scores and weights evaluated so far.
  double operation_count = 0;
};

// Has no extra fields, since no default or bound depends on the losses.
struct GroundTruth : Problem {};

using Policies = PolicyList<GroundTruth, Learner>;
using PolicyKind = Policies::Registration;

const Policies& get_policies();

}  // namespace regretlab::semibandit
