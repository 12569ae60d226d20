#pragma once

#include <memory>

#include "core/catalogue/policy_list.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::contextual {

// The problem parameters that a policy may read before round 1.
struct Problem {
  int arm_count;
  int dimension;  // Context length, including the intercept.
  double horizon;
};

struct GroundTruth : Problem {
  int most_frequent_label;  // 0-based.
};

class Learner {
 public:
  virtual ~Learner() = default;
  // Called before round 1.
  virtual void start(Key /*run_key*/) {}

  // Returns a 0-based arm index. `round` is 1-based.
  virtual int choose(double round, VectorView context, Rng& rng) = 0;
  virtual void learn(VectorView context, int arm, double reward, Rng& rng) = 0;
  // Called before a choose() whose result the watch view displays.
  virtual void request_inspection() {}
  // Each arm's predicted reward and score in the latest choose(); empty if the policy has none.
  virtual VectorView get_estimates() const { return {}; }
  virtual VectorView get_scores() const { return {}; }
  virtual std::unique_ptr<Learner> clone() const = 0;
  // Returns null unless the policy can serve as a reference for testing custom code.
  virtual std::unique_ptr<Follower> create_follower() const { return nullptr; }
};

using Policies = PolicyList<GroundTruth, Learner>;
using PolicyKind = Policies::Registration;

const Policies& get_policies();

}  // namespace regretlab::contextual
