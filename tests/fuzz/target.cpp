// Any input must either be rejected with a cause, or round-trip unchanged and simulate with finite
// results.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "core/catalogue/input_error.hpp"
#include "core/experiment/description.hpp"
#include "core/experiment/execution/chunk.hpp"
#include "tests/core/fake_interpreter.hpp"  // Installs a global FakeInterpreter.

namespace regretlab {
namespace {

void require_invariant(bool condition, const std::string& message) {
  if (condition) return;
  std::fputs(("Invariant violated: " + message + "\n").c_str(), stderr);
  std::abort();
}

// JSON writes NaN and infinities as null. The best arm's allocation is infinite by definition, so
// it is skipped.
void require_finite(const Json& value, const std::string& path) {
  require_invariant(!value.is_number() || std::isfinite(value.get<double>()),
                    path + " is not finite");
  if (!value.is_structured()) return;
  for (const auto& [key, item] : value.items()) {
    if (key != "allocation") require_finite(item, (path + ".").append(key));
  }
}

// Plays the first 2e4/relative_cost rounds of `plan`, clamped to [1, 3000] and to the horizon.
void play_first_rounds(const Experiment& experiment, const Plan& plan) {
  const double relative_cost = experiment.scenario->get_relative_cost() * plan.relative_cost;
  if (plan.bytes_per_run > 2e7 || relative_cost > 2e4) return;
  const auto round_count = static_cast<std::int64_t>(std::clamp(2e4 / relative_cost, 1.0, 3000.0));
  const std::int64_t last_round = std::min(round_count, experiment.horizon);
  const auto simulation = plan.make_simulation();
  simulation->enable_watching();
  simulation->start(std::array{experiment.get_run_key(0), experiment.get_run_key(1)});
  Json first_frame;
  Json last_frame;
  simulation->clone()->watch_round(1, first_frame);
  require_finite(first_frame, "the first frame");
  if (last_round > 1) simulation->play(1, last_round - 1);
  simulation->watch_round(last_round, last_frame);
  require_finite(last_frame, "the last frame");
  for (const auto [measure, value_range] : experiment.scenario->get_measures()) {
    for (const double total : simulation->get_totals(measure))
      require_invariant(std::isfinite(total),
                        std::string(get_measure_kind(measure).name) + " is not finite");
  }
}

void record_experiment(const Experiment& experiment) {
  for (const Plan& plan : experiment.plans) {
    const double relative_cost = experiment.scenario->get_relative_cost() * plan.relative_cost;
    if (plan.bytes_per_run > 1e6 || relative_cost * static_cast<double>(experiment.horizon) > 1e3)
      return;
  }
  Chunk chunk(experiment, 0, 2, RecordingDetail::everything, 0);
  while (chunk.advance(10) < 1) {
  }
  require_finite(chunk.get_summary().get_means(), "a mean");
  require_finite(chunk.get_summary().get_standard_errors(), "a standard error");
}

void test_input(std::string_view text) {
  Experiment experiment;
  try {
    experiment = read_experiment(text);
  } catch (const InputError& error) {
    require_invariant(!error.get_cause().empty(), "a validation error has an empty cause");
    return;
  }
  const Json description = describe(experiment);
  require_finite(description, "the description");
  require_invariant(!description.dump().empty(), "the description is empty");
  const std::string normalised_text = experiment.document->dump();
  require_invariant(read_experiment(normalised_text).document->dump() == normalised_text,
                    "the document changes when reread");
  try {
    for (const Plan& plan : experiment.plans) play_first_rounds(experiment, plan);
    record_experiment(experiment);
  } catch (const InputError& error) {
    require_invariant(!error.get_cause().empty(), "an InputError during a run has an empty cause");
  } catch (const ScriptError& error) {
    require_invariant(*error.what() != 0, "a ScriptError has an empty message");
  }
}

}  // namespace
}  // namespace regretlab

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  regretlab::test_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
