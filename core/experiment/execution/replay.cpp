#include "core/experiment/execution/replay.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/catalogue/script.hpp"
#include "core/experiment/execution/time_slice.hpp"

namespace regretlab {
namespace {

std::int64_t compute_snapshot_spacing(std::int64_t horizon, const Plan& plan) {
  const auto snapshot_count =
      static_cast<std::int64_t>(std::clamp(16e6 / plan.bytes_per_run, 1.0, 256.0));
  return std::max<std::int64_t>(horizon / snapshot_count + 1, 64);
}

}  // namespace

Replay::Replay(const Experiment& experiment, int policy_index, std::int64_t run_index)
    : relative_cost_(
          TimeSlice::get_round_cost(*experiment.scenario, experiment.plans.at(policy_index))),
      horizon_unit_(experiment.scenario->get_horizon_unit()),
      primary_measure_(experiment.scenario->get_primary_measure()),
      run_index_(run_index),
      horizon_(experiment.horizon),
      snapshot_spacing_(compute_snapshot_spacing(horizon_, experiment.plans.at(policy_index))),
      simulation_(experiment.plans[policy_index].make_simulation()) {
  simulation_->enable_watching();
  simulation_->start(std::array{experiment.get_run_key(run_index)});
  snapshots_.push_back(simulation_->clone());
}

auto Replay::run_with_error_location(auto action) const {
  try {
    return action();
  } catch (const ScriptError& error) {
    throw std::runtime_error(
        error.format_with_location(run_index_, horizon_unit_, played_round_count_ + 1));
  }
}

double Replay::seek(std::int64_t round, double budget_ms) {
  const std::int64_t target_round_count = std::clamp<std::int64_t>(round, 1, horizon_) - 1;
  const std::int64_t snapshot_index =
      std::min<std::int64_t>(target_round_count / snapshot_spacing_, std::ssize(snapshots_) - 1);
  if (played_round_count_ + (is_in_round_ ? 1 : 0) > target_round_count ||
      played_round_count_ < snapshot_index * snapshot_spacing_) {
    simulation_ = snapshots_[snapshot_index]->clone();
    played_round_count_ = snapshot_index * snapshot_spacing_;
    is_in_round_ = false;
  }
  TimeSlice slice(budget_ms, relative_cost_);
  while (played_round_count_ < target_round_count && !slice.is_expired()) {
    const std::int64_t next_snapshot_round = std::ssize(snapshots_) * snapshot_spacing_;
    const std::int64_t requested_round_count =
        std::min(target_round_count, next_snapshot_round) - played_round_count_;
    const auto round_count = run_with_error_location([&] {
      return slice.play_rounds(*simulation_, played_round_count_, requested_round_count);
    });
    is_in_round_ = round_count == 0;
    played_round_count_ += round_count;
    if (played_round_count_ == next_snapshot_round) snapshots_.push_back(simulation_->clone());
  }
  return static_cast<double>(played_round_count_ + 1) / static_cast<double>(target_round_count + 1);
}

Json Replay::get_frame() const {
  const auto simulation_copy = simulation_->clone();
  Json frame;
  run_with_error_location([&] { simulation_copy->watch_round(played_round_count_ + 1, frame); });
  frame["round"] = played_round_count_ + 1;
  frame["primaryTotal"] = simulation_copy->get_totals(primary_measure_).front();
  return frame;
}

}  // namespace regretlab
