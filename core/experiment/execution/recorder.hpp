#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/catalogue/family.hpp"
#include "core/catalogue/frame.hpp"
#include "core/numeric/statistics/moment_accumulator.hpp"

namespace regretlab {

enum class RecordingDetail : std::uint8_t {
  primary,  // The primary measure at each checkpoint.
  finals,   // Each measure at the horizon.
  totals,   // Each measure at each checkpoint.
  // Totals, then their rates per round, then each arm's play counts; also individual runs.
  everything,
};
using DetailName = Choice<"primary", "finals", "totals", "everything">;

// Limits on the individual runs whose traces and final values are stored, so that memory is
// bounded. Final values are stored at every level of detail.
inline constexpr std::int64_t max_trace_count = 1000;
inline constexpr std::int64_t max_final_count = 100'000;

// The layout of recorded data: several series, each with one cell for each of `rounds`.
struct RecordLayout {
  RecordLayout(const Scenario& scenario, std::int64_t horizon, RecordingDetail detail);

  // Counts the total and rate series. Only these have paired differences.
  int get_paired_series_count() const { return measure_count + rate_count; }
  int get_series_count() const { return get_paired_series_count() + arm_count; }
  std::size_t get_paired_cell_count() const { return get_paired_series_count() * rounds.size(); }
  std::size_t get_cell_count() const { return get_series_count() * rounds.size(); }

  // The index of the series of the primary measure's totals.
  static constexpr int primary_series = 0;

  // Returns the maximum difference between two runs in one cell.
  double get_value_range(int series_index, std::size_t checkpoint_index) const;

  std::vector<ScenarioMeasure> recorded_measures;
  std::vector<std::int64_t> rounds;
  bool stores_runs;
  bool stores_stopping_times;
  int measure_count;
  int rate_count;
  int arm_count;
};

// Accumulates one policy's statistics over the run batches of a chunk.
class Recorder {
 public:
  // The reference policy's values in the current run batch, for each paired cell.
  using Baseline = std::vector<std::vector<double>>;
  // A `duplicate` is a compared policy that has the same settings as the reference.
  enum class Role : std::uint8_t { unpaired, reference, compared, duplicate };

  Recorder(const RecordLayout& layout, Role role);

  // Records the run batch that starts at `first_run` and has reached `checkpoint_index`.
  void record_checkpoint(const RecordLayout& layout, const Simulation& simulation,
                         std::size_t checkpoint_index, std::int64_t first_run, Baseline& baseline);

  // Appends this policy's cells to `cells`, followed by its paired differences if it is compared.
  void append_cells(std::vector<Moments>& cells, const RecordLayout& layout) const;

  // The primary measure of each run: at each checkpoint (run-major), and at the horizon.
  const std::vector<float>& traces() const { return traces_; }
  const std::vector<double>& finals() const { return finals_; }
  // Under a stopping rule, each run's stopping time; infinite if the run reached the horizon.
  const std::vector<double>& stopping_times() const { return stopping_times_; }

 private:
  bool matches_reference(const RecordLayout& layout) const;
  void record_paired_values(std::size_t cell_index, std::span<const double> values,
                            Baseline& baseline);
  void store_primary_totals(const RecordLayout& layout, std::span<const double> totals,
                            std::size_t checkpoint_index, std::int64_t first_run);
  void store_stopping_times(const Simulation& simulation, std::int64_t first_run);

  Role role_;
  // The cells of one checkpoint are contiguous, in the order in which they are written.
  std::vector<MomentAccumulator> accumulators_;
  std::vector<MomentAccumulator> differences_;
  // Each measure's totals at the previous checkpoint.
  std::vector<std::vector<double>> previous_totals_;
  std::vector<double> increments_;
  std::vector<float> traces_;
  std::vector<double> finals_;
  std::vector<double> stopping_times_;
};

}  // namespace regretlab
