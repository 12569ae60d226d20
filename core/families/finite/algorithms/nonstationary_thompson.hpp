#pragma once

#include <memory>

#include "core/families/finite/algorithms/nonstationary_statistics.hpp"
#include "core/families/finite/algorithms/priors.hpp"

namespace regretlab::finite {

// Thompson sampling on windowed or discounted statistics. The prior is not discounted.
struct NonstationaryThompson : PriorSettings {
  virtual ~NonstationaryThompson() = default;
  virtual NonstationaryStatistics make_statistics(const Problem& problem) const = 0;

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const;
  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const;
};

}  // namespace regretlab::finite
