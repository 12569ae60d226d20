#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/catalogue/policy_list.hpp"
#include "core/families/linear/problem.hpp"
#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab::linear {

// A round after the action is played and before learn(). Used only by the watch view.
struct RoundSnapshot {
  const Problem& problem;
  VectorView theta;
  // The list that `arm` indexes; empty for a continuous action set.
  const ActionList& actions;
  VectorView means, pulls;
  // Each action's count of pulls whose rewards have not arrived. Set only for a fixed list with
  // batched or delayed feedback.
  VectorView pending;
  int arm;
  VectorView action;
  double reward;
};

class Learner {
 public:
  virtual ~Learner() = default;

  // Called before round 1.
  virtual void start(Key /*run_key*/) {}

  // Chooses from an action list, fixed or resampled each round. `round` is 1-based.
  virtual int choose(double round, const ActionList& actions, PolicyRng& rng) = 0;
  virtual void learn(const ActionList& actions, int arm, double reward) = 0;

  // Chooses from the ball, the cube or a polytope. The delayed reward of a resampled action also
  // goes to learn_from_action().
  virtual void choose_in_region(Region& region, PolicyRng& rng, std::span<double> action) = 0;
  virtual void learn_from_action(VectorView action, double reward) = 0;

  // Replaces choose() for a Follower. Returning nullopt ends the test of the run.
  virtual std::optional<Decision> decide(const ActionList& /*actions*/, double /*tolerance*/,
                                         PolicyRng& /*rng*/) {
    return std::nullopt;
  }

  virtual void describe(const RoundSnapshot& snapshot, Json& frame) const = 0;
  virtual std::unique_ptr<Learner> clone() const = 0;
};

using Policies = PolicyList<GroundTruth, Learner>;
using PolicyKind = Policies::Registration;

// The policy lists of the environments "linear", "logistic" and "graph".
const Policies& get_policies();
const Policies& get_logistic_policies();
const Policies& get_spectral_policies();

}  // namespace regretlab::linear
