#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "core/catalogue/family.hpp"
#include "core/catalogue/json_access.hpp"

namespace regretlab {

// One run of one policy, for families whose runs share no work.
class Run {
 public:
  virtual ~Run() = default;
  // See the Simulation methods of the same names.
  virtual void enable_watching() {}
  virtual bool run_partial_step() { return true; }
  virtual void play(std::int64_t first_round, std::int64_t last_round) = 0;
  // Plays each of `runs`, which all have this object's type. An override may interleave them.
  virtual void play_all(std::span<const std::unique_ptr<Run>> runs, std::int64_t first_round,
                        std::int64_t last_round) const {
    for (const auto& run : runs) {
      if (!run->has_ended) run->play(first_round, last_round);
    }
  }
  // Plays `round` exactly as play() would, and writes its `frame`.
  virtual void watch_round(std::int64_t round, Json& frame) = 0;
  virtual std::unique_ptr<Run> clone() const = 0;

  MeasureMap<double> totals;
  // Once set, the run plays no further rounds and its totals are final.
  bool has_ended = false;
};

using RunFactory = std::function<std::unique_ptr<Run>(Key)>;

// Returns a run batch that simulates its runs one after another.
std::unique_ptr<Simulation> make_separate_runs(RunFactory make_run);

}  // namespace regretlab
