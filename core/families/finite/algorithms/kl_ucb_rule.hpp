#pragma once

#include <memory>
#include <vector>

#include "core/bandit/learners/index.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// Base class of policies whose index is the largest q with T kl(average, q) <= f. A subclass
// supplies only the exploration function f.
struct KlRule : PolicyDefaults {
  Auto noise_variance;
  Ties ties;

  virtual ~KlRule() = default;
  virtual ExplorationFunction make_exploration_function(const Problem& problem) const = 0;

  // `metadata` contains the formula of f.
  PolicyDescriptor describe_as(KindMetadata metadata, std::vector<Field> fields = {});
  void resolve(const Problem& problem) { problem.resolve_noise(noise_variance); }
  std::unique_ptr<LearnerBatch> make(const Problem& problem) const;
  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const;
};

}  // namespace regretlab::finite
