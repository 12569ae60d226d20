#include "core/experiment/execution/recorder.hpp"

#include <algorithm>
#include <limits>

#include "core/experiment/checkpoints.hpp"

namespace regretlab {
namespace {

std::vector<ScenarioMeasure> select_measures(const Scenario& scenario, RecordingDetail detail) {
  std::vector<ScenarioMeasure> measures = scenario.get_measures();
  if (detail == RecordingDetail::primary) measures.erase(measures.begin() + 1, measures.end());
  return measures;
}

// Returns how many of the `run_count` runs that start at `first_run` have an index below `limit`.
std::size_t count_runs_before(std::int64_t limit, std::int64_t first_run, std::size_t run_count) {
  return std::clamp<std::int64_t>(limit - first_run, 0, static_cast<std::int64_t>(run_count));
}

}  // namespace

RecordLayout::RecordLayout(const Scenario& scenario, std::int64_t horizon, RecordingDetail detail)
    : recorded_measures(select_measures(scenario, detail)),
      rounds(detail == RecordingDetail::finals ? std::vector{horizon}
                                               : compute_checkpoints(horizon)),
      stores_runs(detail == RecordingDetail::everything),
      stores_stopping_times(
          std::ranges::contains(recorded_measures, Measure::right_stop, &ScenarioMeasure::measure)),
      measure_count(static_cast<int>(recorded_measures.size())),
      rate_count(stores_runs ? measure_count : 0),
      arm_count(stores_runs ? scenario.get_counted_arm_count() : 0) {}

double RecordLayout::get_value_range(int series_index, std::size_t checkpoint_index) const {
  const auto round = static_cast<double>(rounds[checkpoint_index]);
  if (series_index >= get_paired_series_count()) {
    const bool is_random = std::ranges::any_of(
        recorded_measures, [](const ScenarioMeasure& entry) { return entry.value_range > 0; });
    return is_random && arm_count > 1 ? round : 0;
  }
  const auto [measure, range_per_round] = recorded_measures[series_index % measure_count];
  return range_per_round *
         (series_index < measure_count && get_measure_kind(measure).is_cumulative() ? round : 1);
}

Recorder::Recorder(const RecordLayout& layout, Role role)
    : role_(role),
      accumulators_(layout.get_cell_count()),
      differences_(
          role == Role::compared || role == Role::duplicate ? layout.get_paired_cell_count() : 0),
      previous_totals_(layout.rate_count) {}

void Recorder::record_checkpoint(const RecordLayout& layout, const Simulation& simulation,
                                 std::size_t checkpoint_index, std::int64_t first_run,
                                 Baseline& baseline) {
  MomentAccumulator* accumulators = &accumulators_[checkpoint_index * layout.get_series_count()];
  const std::size_t first_paired_cell = checkpoint_index * layout.get_paired_series_count();
  for (int measure_index = 0; measure_index < layout.measure_count; ++measure_index) {
    const auto totals = simulation.get_totals(layout.recorded_measures[measure_index].measure);
    accumulators[measure_index].add_values(totals);
    if (role_ != Role::unpaired)
      record_paired_values(first_paired_cell + measure_index, totals, baseline);
    if (measure_index == RecordLayout::primary_series)
      store_primary_totals(layout, totals, checkpoint_index, first_run);
    if (!layout.stores_runs) continue;
    std::vector<double>& previous_totals = previous_totals_[measure_index];
    if (checkpoint_index == 0) previous_totals.assign(totals.size(), 0);
    if (role_ != Role::unpaired) {
      increments_.resize(totals.size());
      std::ranges::transform(totals, previous_totals, increments_.begin(), std::minus{});
      record_paired_values(first_paired_cell + layout.measure_count + measure_index, increments_,
                           baseline);
    }
    accumulators[layout.measure_count + measure_index].add_increments(totals,
                                                                      previous_totals.data());
  }
  if (layout.stores_stopping_times && checkpoint_index + 1 == layout.rounds.size())
    store_stopping_times(simulation, first_run);
  for (int arm = 0; arm < layout.arm_count; ++arm)
    accumulators[layout.get_paired_series_count() + arm].add_values(
        simulation.get_play_counts(arm));
}

void Recorder::record_paired_values(std::size_t cell_index, std::span<const double> values,
                                    Baseline& baseline) {
  if (role_ == Role::reference) {
    baseline[cell_index].assign(values.begin(), values.end());
  } else {
    differences_[cell_index].add_differences(values, baseline[cell_index].data());
  }
}

void Recorder::store_primary_totals(const RecordLayout& layout, std::span<const double> totals,
                                    std::size_t checkpoint_index, std::int64_t first_run) {
  const std::size_t checkpoint_count = layout.rounds.size();
  const std::size_t trace_count =
      layout.stores_runs ? count_runs_before(max_trace_count, first_run, totals.size()) : 0;
  if (checkpoint_index == 0) traces_.resize(traces_.size() + trace_count * checkpoint_count);
  for (std::size_t run_index = 0; run_index < trace_count; ++run_index) {
    traces_[traces_.size() - (trace_count - run_index) * checkpoint_count + checkpoint_index] =
        static_cast<float>(totals[run_index]);
  }
  if (checkpoint_index + 1 < checkpoint_count) return;
  for (const double total :
       totals.first(count_runs_before(max_final_count, first_run, totals.size()))) {
    finals_.push_back(total);
  }
}

void Recorder::store_stopping_times(const Simulation& simulation, std::int64_t first_run) {
  const auto sample_counts = simulation.get_totals(Measure::samples);
  const std::size_t first_index = stopping_times_.size();
  for (const double stopping_time :
       sample_counts.first(count_runs_before(max_final_count, first_run, sample_counts.size())))
    stopping_times_.push_back(stopping_time);
  // Each call of get_totals() invalidates the span that the previous call returned.
  const auto stopped_flags = simulation.get_totals(Measure::stopped);
  const std::vector<double> has_stopped(stopped_flags.begin(), stopped_flags.end());
  const auto is_undecided = simulation.get_totals(Measure::undecided);
  for (std::size_t run_index = 0; first_index + run_index < stopping_times_.size(); ++run_index) {
    if (has_stopped[run_index] == 0 && is_undecided[run_index] == 0)
      stopping_times_[first_index + run_index] = std::numeric_limits<double>::infinity();
  }
}

// If the runs vary but never differ from the reference's, the two policies are equivalent.
bool Recorder::matches_reference(const RecordLayout& layout) const {
  if (differences_.empty()) return false;
  const Moments primary_moments =
      accumulators_[accumulators_.size() - layout.get_series_count() + RecordLayout::primary_series]
          .get_moments();
  Moments difference = differences_[differences_.size() - layout.get_paired_series_count() +
                                    RecordLayout::primary_series]
                           .get_moments();
  difference.clear_rounding_error(primary_moments.mean);
  return primary_moments.has_variance() && difference.mean == 0 && difference.sum_of_squares == 0;
}

void Recorder::append_cells(std::vector<Moments>& cells, const RecordLayout& layout) const {
  const std::size_t checkpoint_count = layout.rounds.size();
  const bool is_equivalent = role_ == Role::duplicate || matches_reference(layout);
  for (const auto* accumulators : {&accumulators_, &differences_}) {
    const auto series_count = static_cast<int>(accumulators->size() / checkpoint_count);
    for (int series_index = 0; series_index < series_count; ++series_index) {
      const bool is_rate =
          series_index >= layout.measure_count && series_index < layout.get_paired_series_count();
      for (std::size_t checkpoint_index = 0; checkpoint_index < checkpoint_count;
           ++checkpoint_index) {
        Moments& moments = cells.emplace_back(
            (*accumulators)[checkpoint_index * series_count + series_index].get_moments());
        if (accumulators == &differences_)
          moments.clear_rounding_error(accumulators_[checkpoint_index * layout.get_series_count() +
                                                     series_index % layout.measure_count]
                                           .get_moments()
                                           .mean);
        if (accumulators == &accumulators_ || !is_equivalent)
          moments.value_range = layout.get_value_range(series_index, checkpoint_index);
        if (!is_rate || checkpoint_index == 0) continue;
        // A rate is the increment since the previous checkpoint, divided by the number of rounds
        // between the two.
        const auto round_count = static_cast<double>(layout.rounds[checkpoint_index] -
                                                     layout.rounds[checkpoint_index - 1]);
        moments.mean /= round_count;
        moments.sum_of_squares /= round_count * round_count;
      }
    }
  }
}

}  // namespace regretlab
