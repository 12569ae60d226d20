#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace regretlab {

// The quantities that a simulation can accumulate. A scenario lists those that it supports.
enum class Measure : std::uint8_t {
  regret,
  reward,
  optimal_plays,
  realised_regret,
  cost,
  blow_ups,
  mistakes,
  work,
  wrong,
  simple_regret,
  stopped,
  samples,
  right_stop,
  wrong_stop,
  undecided
};

struct MeasureKind {
  std::string_view name;
  std::string_view title;
  // A `count` counts rounds, so its rate is a fraction. An `event` occurs at most once per run. A
  // `level` is a value at one round, not a cumulative total. An `indicator` is a level of 0 or 1.
  enum class Unit : std::uint8_t { amount, count, event, level, indicator } unit = Unit::amount;

  constexpr bool is_cumulative() const { return unit == Unit::amount || unit == Unit::count; }
};

// Indexed by Measure.
inline constexpr auto measure_kinds = std::to_array<MeasureKind>({
    {"regret", "regret"},
    {"reward", "reward"},
    {"optimalPlays", "optimal plays", MeasureKind::Unit::count},
    {"realisedRegret", "realised regret"},
    {"cost", "cost"},
    {"blowUps", "blow-ups", MeasureKind::Unit::event},
    {"mistakes", "mistakes", MeasureKind::Unit::count},
    {"work", "work"},
    {"wrong", "probability of a wrong answer", MeasureKind::Unit::indicator},
    {"simpleRegret", "simple regret", MeasureKind::Unit::level},
    {"stopped", "fraction stopped", MeasureKind::Unit::indicator},
    {"samples", "samples"},
    {"rightStop", "fraction stopped and right", MeasureKind::Unit::indicator},
    {"wrongStop", "fraction stopped and wrong", MeasureKind::Unit::indicator},
    {"undecided", "fraction ended undecided", MeasureKind::Unit::indicator},
});

constexpr const MeasureKind& get_measure_kind(Measure measure) {
  return measure_kinds[std::to_underlying(measure)];
}

// A value for each measure.
template <class Value>
struct MeasureMap {
  std::array<Value, measure_kinds.size()> values{};

  Value& operator[](Measure measure) { return values[std::to_underlying(measure)]; }
  const Value& operator[](Measure measure) const { return values[std::to_underlying(measure)]; }
};

// A measure that a scenario provides, with its range.
struct ScenarioMeasure {
  Measure measure;
  // The maximum difference between two runs' totals that one round, or one event, can cause. 0 for
  // a deterministic environment, and a typical magnitude if the difference is unbounded. Determines
  // the error bar when all runs have the same value.
  double value_range = 0;
};

}  // namespace regretlab
