#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

#include "core/catalogue/family.hpp"

namespace regretlab {

// A time budget. It determines where the simulation pauses, and never affects results.
class TimeSlice {
 public:
  // `relative_cost` is the cost of one round, in the units of Scenario::get_relative_cost().
  TimeSlice(double budget_ms, double relative_cost)
      : last_check_time_(Clock::now()),
        deadline_(last_check_time_ +
                  std::chrono::microseconds(static_cast<std::int64_t>(1000 * budget_ms))),
        min_stride_(std::max<std::int64_t>(
            1, static_cast<std::int64_t>(cost_between_clock_checks / relative_cost))),
        stride_(min_stride_),
        rounds_until_check_(stride_) {}

  // Returns the cost of one round of `plan`. Custom code gets `cost_between_clock_checks`, so that
  // the clock is checked after every round.
  static double get_round_cost(const Scenario& scenario, const Plan& plan) {
    return plan.is_script ? cost_between_clock_checks
                          : scenario.get_relative_cost() * plan.relative_cost;
  }

  bool is_expired() const { return rounds_until_check_ == 0; }

  // Plays up to `requested_count` more rounds, and returns the number played: 0 if it only ran a
  // partial step of the next round.
  std::int64_t play_rounds(Simulation& simulation, std::int64_t played_count,
                           std::int64_t requested_count) {
    const bool may_be_slow = played_count == 0 || min_stride_ == 1;
    if (may_be_slow && !simulation.run_partial_step()) {
      check_clock();
      return 0;
    }
    const bool has_ended = simulation.has_ended();
    const std::int64_t round_count =
        has_ended ? requested_count : std::min(requested_count, rounds_until_check_);
    simulation.play(played_count + 1, played_count + round_count);
    rounds_until_check_ -= has_ended ? 0 : round_count;
    if (rounds_until_check_ == 0) check_clock();
    return round_count;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double cost_between_clock_checks = 8192;

  // Called once per stride. The stride doubles while a stride takes less than 200 microseconds.
  void check_clock() {
    const Clock::time_point now = Clock::now();
    const bool is_stride_fast = min_stride_ > 1 && now - std::exchange(last_check_time_, now) <
                                                       std::chrono::microseconds(200);
    stride_ = std::clamp(is_stride_fast ? 2 * stride_ : stride_ / 2, min_stride_, 32 * min_stride_);
    rounds_until_check_ = now < deadline_ ? stride_ : 0;
  }

  Clock::time_point last_check_time_;
  Clock::time_point deadline_;
  std::int64_t min_stride_;
  std::int64_t stride_;
  std::int64_t rounds_until_check_;
};

}  // namespace regretlab
