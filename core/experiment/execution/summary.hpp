#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/numeric/statistics/moments.hpp"

namespace regretlab {

// Statistics over runs: one cell for each measure and checkpoint, with each measure's checkpoints
// contiguous. The size is independent of the number of runs.
class Summary {
 public:
  explicit Summary(std::vector<Moments> cells) : cells_(std::move(cells)) {}

  // Conversion from and to the flat array that is passed between workers.
  static Summary deserialise(std::span<const double> flat_values);
  std::vector<double> serialise() const;

  // Rounding errors depend on the merge order, so chunks must be merged in run order.
  void merge(const Summary& later_summary);

  double get_run_count() const { return cells_.back().count; }
  std::vector<double> get_means() const;
  // If all runs of a random experiment have the same value, the sample variance is uninformative.
  // The standard error is then chosen so that its 95% interval covers outcomes that get_run_count()
  // runs could have missed.
  std::vector<double> get_standard_errors() const;

 private:
  std::vector<Moments> cells_;
};

}  // namespace regretlab
