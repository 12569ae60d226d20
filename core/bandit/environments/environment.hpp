#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/bandit/learners/kernels/skip_ahead.hpp"
#include "core/bandit/model/remove_run.hpp"
#include "core/catalogue/measure.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::bandit {

// An environment's state in each run of a run batch. It holds the true means, so it accumulates
// regret.
class Environment {
 public:
  virtual ~Environment() = default;
  virtual void start(std::span<const Key> run_keys) = 0;
  virtual void respond(std::int64_t round, std::span<const int> arms,
                       std::span<double> rewards) = 0;
  // Writes the rewards that the arms other than `played_arm` would have given `run_index` in the
  // latest round.
  virtual void reveal_rewards(int run_index, int played_arm, std::span<double> rewards) = 0;
  virtual std::span<const double> get_totals(Measure measure) const = 0;
  // Returns the true means of `run_index` in the latest round.
  virtual std::vector<double> get_means(int run_index) const = 0;
  // See LearnerBatch::deactivate_run(). Only stationary environments implement this.
  virtual void deactivate_run(int /*run*/) {}
  // Only stationary environments implement this. Pulls the interval's arm while its average stays
  // within the interval's limits, and returns the number of pulls. Rewards are added to
  // `statistics`, not to the totals.
  virtual std::int64_t play_interval(int /*run*/, const SkipInterval& /*interval*/,
                                     ArmStatistics& /*statistics*/) {
    return 0;
  }
  virtual std::unique_ptr<Environment> clone() const = 0;
};

}  // namespace regretlab::bandit
