#pragma once

#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/bandit/model/reward_family.hpp"

namespace regretlab::structured {

using bandit::RewardFamily;

// Empirical means and their weights: each arm's pull count, scaled by its precision.
struct WeightedSample {
  VectorView means;
  VectorView weights;

  // The minimum-cost common mean of arms `a` and `b`, in every reward family.
  double compute_pooled_mean(int a, int b) const {
    return means[a] + (means[b] - means[a]) * (weights[b] / (weights[a] + weights[b]));
  }
};

// Called with each alternative. Returns a cost limit: alternatives that cost more may be skipped.
using AlternativeVisitor = std::function<double(VectorView alternative)>;

// A known set M of mean vectors. A subclass must implement only the best-response oracle
// visit_alternatives(); the lower bound and the general learners need nothing else. The other
// virtual functions are optional. Not thread-safe: instances hold scratch buffers.
class Structure {
 public:
  Structure(int arm_count, RewardFamily reward_family)
      : arm_count_(arm_count), reward_family_(std::move(reward_family)), lambda_(arm_count) {}
  virtual ~Structure() = default;

  int arm_count() const { return arm_count_; }
  const RewardFamily& reward_family() const { return reward_family_; }

  // Calls `visit_alternative` on a finite set of vectors of M in which another arm is at least as
  // good as `arm`, in an order that depends only on `arm`. One of them minimises compute_cost()
  // over all such vectors. The sample's means may lie outside M; its weights must be positive.
  virtual void visit_alternatives(WeightedSample sample, int arm,
                                  const AlternativeVisitor& visit_alternative) = 0;

  // Whether two arms have the same mean throughout M.
  virtual bool are_equivalent(int a, int b) const { return a == b; }

  // Writes the vector of M that minimises compute_cost(). The default implementation makes two
  // oracle calls.
  virtual void project(WeightedSample sample, Vector& projection);

  // Returns a finite list of alternatives that determines the lower bound, if one is known in
  // closed form.
  virtual std::optional<std::vector<Vector>> list_confusing_alternatives(VectorView /*means*/,
                                                                         int /*best_arm*/) const {
    return std::nullopt;
  }

  // The sum of weight * divergence(mean, alternative).
  double compute_cost(WeightedSample sample, VectorView alternative) const;

  // Writes the minimum-cost alternative to `arm` and returns its cost, which is infinite if there
  // is none. Weights may be 0.
  double find_best_response(WeightedSample sample, int arm, Vector& alternative);

  // Returns the arm with the highest mean, excluding `arm` and its equivalent arms; -1 if there is
  // none.
  int find_challenger(VectorView means, int arm) const;

 protected:
  int arm_count_;
  RewardFamily reward_family_;
  Vector lambda_;  // Scratch buffer for visit_alternatives().

 private:
  // For find_best_response(): returns the cost, or stops early with any value above `cost_limit`.
  double compute_bounded_cost(WeightedSample sample, VectorView alternative, double cost_limit);

  Vector positive_weights_;
  // Each arm's mean in the previous alternative, and its cost term.
  std::vector<std::pair<double, double>> cached_terms_;
};

int find_best_arm(VectorView means);

}  // namespace regretlab::structured
