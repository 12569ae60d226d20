#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/experiment/document.hpp"

namespace regretlab {

// Re-simulates one run of the comparison with the same code, so that any round can be inspected.
// With evenly spaced snapshots, seeking backwards replays fewer than `snapshot_spacing_` rounds.
class Replay {
 public:
  Replay(const Experiment& experiment, int policy_index, std::int64_t run_index);

  // Simulates towards `round` for about `budget_ms`. Returns the fraction completed: exactly 1 when
  // `round` is reached.
  double seek(std::int64_t round, double budget_ms);

  // Returns the frame of the round that seek() reached.
  Json get_frame() const;

 private:
  // Calls `action`, and adds the run and round to any ScriptError that it throws.
  auto run_with_error_location(auto action) const;

  double relative_cost_;
  std::string_view horizon_unit_;
  Measure primary_measure_;
  std::int64_t run_index_;
  std::int64_t horizon_;
  std::int64_t snapshot_spacing_;
  // The simulation state after each multiple of `snapshot_spacing_` rounds, starting at 0.
  std::vector<std::unique_ptr<Simulation>> snapshots_;
  std::unique_ptr<Simulation> simulation_;
  std::int64_t played_round_count_ = 0;
  bool is_in_round_ = false;  // True if the next round is partly computed.
};

}  // namespace regretlab
