// The complete interface between the core and JavaScript; web/engine/wasm/core.ts is the JavaScript
// side. Calls that can fail return {value} or {error: {path, cause, parts}}, since an exception
// that crossed the boundary would leave the WebAssembly stack unbalanced.
#include <emscripten/bind.h>
#include <emscripten/heap.h>
#include <emscripten/val.h>

#include <nlohmann/json.hpp>

#include "core/catalogue/input_error.hpp"
#include "core/catalogue/stored_tables.hpp"
#include "core/experiment/description.hpp"
#include "core/experiment/execution/chunk.hpp"
#include "core/experiment/execution/replay.hpp"
#include "core/families/structured/structure_reader.hpp"
#include "core/numeric/statistics/intervals.hpp"
#include "core/numeric/statistics/quantiles.hpp"
#include "core/numeric/statistics/significance.hpp"
#include "wasm/interpreter.hpp"

namespace regretlab {
namespace {

using emscripten::val;

val capture_errors(auto action) {
  val result = val::object();
  val error = val::object();
  try {
    result.set("value", action());
    return result;
  } catch (const InputError& input_error) {
    error.set("path", input_error.path());
    error.set("cause", input_error.get_cause());
    if (!input_error.code().name.empty()) error.set("code", std::string(input_error.code().name));
    if (input_error.code().limit > 0) error.set("limit", input_error.code().limit);
    val parts = val::array();
    for (const auto& [kind, text] : input_error.get_cause_parts()) {
      val part_object = val::object();
      part_object.set("kind",
                      std::string(std::array{"text", "name", "path"}[std::to_underlying(kind)]));
      part_object.set("text", text);
      parts.call<void>("push", part_object);
    }
    error.set("parts", parts);
  } catch (const std::bad_alloc&) {
    error.set("cause", std::string("it ran out of memory"));
  } catch (const std::exception& exception) {
    error.set("cause", std::string(exception.what()));
  }
  result.set("error", error);
  return result;
}

template <class Number>
val to_array(const std::vector<Number>& values) {
  return val(emscripten::typed_memory_view(values.size(), values.data())).call<val>("slice");
}

std::vector<double> to_vector(const val& array) {
  return emscripten::convertJSArrayToNumberVector<double>(array);
}

Summary to_summary(const val& serialised_summary) {
  return Summary::deserialise(to_vector(serialised_summary));
}

std::string get_catalogue() { return describe_catalogue().dump(); }

// Returns the schemas of the types that cross the WebAssembly boundary. The build generates a
// TypeScript declaration for each, under its key.
std::string get_boundary_types() {
  Json types = describe_result_types();
  describe_type<DecisionRecord>(types["structs"]["DecisionRecord"]);
  describe_type<Violation>(types["structs"]["Violation"]);
  describe_type<Deviation>(types["structs"]["Deviation"]);
  describe_type<DetailName>(types["enums"]["detailLevels"]);
  describe_type<Script::RequestName>(types["enums"]["scriptRequests"]);
  return types.dump();
}

template <bool IsPoint>
val check_document(const std::string& text) {
  return capture_errors([&] { return describe(read_experiment(text), IsPoint).dump(); });
}

// Parsing a document with large tables takes longer than running a chunk, so the latest
// `max_cache_size` experiments are cached.
Experiment read_cached_experiment(const std::string& text) {
  constexpr std::size_t min_cached_bytes = 2000;
  constexpr std::size_t max_cache_size = 4;
  static std::vector<std::pair<std::string, Experiment>> cache;
  if (text.size() < min_cached_bytes && !text.contains("\"stored\"")) return read_experiment(text);
  for (const auto& [cached_text, experiment] : cache) {
    if (cached_text == text) return experiment;
  }
  if (cache.size() == max_cache_size) cache.erase(cache.begin());
  return cache.emplace_back(text, read_experiment(text)).second;
}

val update_table_store(double id, int row_count, const val& column_major_values) {
  return capture_errors([&] {
    if (row_count == 0) {
      clear_stored_tables();
      return true;
    }
    Matrix table(row_count, column_major_values["length"].as<int>() / row_count);
    const auto entries = table.entries();
    val(emscripten::typed_memory_view(entries.size(), entries.data()))
        .call<void>("set", column_major_values);
    store_table(id, std::move(table));
    return true;
  });
}

// A negative `reference_index` means that there is no reference policy.
val open_chunk(const std::string& text, int first_run, int end_run, int detail_index,
               int reference_index) {
  return capture_errors([&] {
    return std::make_shared<Chunk>(
        read_cached_experiment(text), first_run, end_run,
        static_cast<RecordingDetail>(detail_index),
        reference_index < 0 ? std::nullopt : std::optional(reference_index));
  });
}

val advance_chunk(Chunk& chunk, double budget_ms) {
  return capture_errors([&] { return chunk.advance(budget_ms); });
}

val get_summary(const Chunk& chunk) { return to_array(chunk.get_summary().serialise()); }

val get_traces(const Chunk& chunk, int policy_index) {
  return to_array(chunk.recorders()[policy_index].traces());
}

val get_finals(const Chunk& chunk, int policy_index) {
  return to_array(chunk.recorders()[policy_index].finals());
}

val get_stopping_times(const Chunk& chunk, int policy_index) {
  return to_array(chunk.recorders()[policy_index].stopping_times());
}

std::string get_log(const Chunk& chunk, int policy_index) { return chunk.get_log(policy_index); }

std::string write_json(const auto& value) {
  Json json;
  if (value) write(*value, json);
  return json.dump();
}

std::string get_decisions(const Chunk& chunk) {
  const DecisionTest* test = chunk.decision_test();
  return write_json(test != nullptr ? &test->record() : nullptr);
}

std::string describe_deviation(const val& event_counts, double horizon, double tolerance) {
  return write_json(
      find_deviation(to_vector(event_counts), static_cast<std::int64_t>(horizon), tolerance));
}

void install_interpreter() {
  static HostInterpreter interpreter;
  Interpreter::installed = &interpreter;
}

val get_quantile_curves(const val& curves, int point_count, const val& levels) {
  return to_array(compute_quantile_curves(emscripten::convertJSArrayToNumberVector<float>(curves),
                                          point_count, to_vector(levels)));
}

val get_box_plot(const val& values) {
  const auto [low, lower_quartile, median, upper_quartile, high] =
      compute_box_plot(to_vector(values));
  return to_array(std::vector{low, lower_quartile, median, upper_quartile, high});
}

std::vector<double> flatten_medians(const std::vector<Median>& medians) {
  std::vector<double> flat_values;
  for (const auto member : {&Median::value, &Median::low, &Median::high}) {
    for (const Median& median : medians) flat_values.push_back(median.*member);
  }
  return flat_values;
}

val get_median(const val& values, const val& baselines) {
  std::vector<double> sample = to_vector(values);
  if (const auto baseline_values = to_vector(baselines); !baseline_values.empty())
    add_scaled(sample, -1, baseline_values);
  return to_array(flatten_medians({compute_median(sample)}));
}

val get_median_curve(const val& curves, const val& baselines, int point_count) {
  return to_array(flatten_medians(compute_median_curve(
      emscripten::convertJSArrayToNumberVector<float>(curves),
      emscripten::convertJSArrayToNumberVector<float>(baselines), point_count)));
}

val get_log_slopes(const val& curves, const val& baselines, const val& rounds) {
  const auto estimates = compute_log_slopes(
      emscripten::convertJSArrayToNumberVector<float>(curves),
      emscripten::convertJSArrayToNumberVector<float>(baselines), to_vector(rounds));
  std::vector<double> flat_values;
  for (const auto member : {&Estimate::mean, &Estimate::half_width}) {
    for (const Estimate& slope : estimates) flat_values.push_back(slope.*member);
  }
  return to_array(flat_values);
}

// Returns all lower endpoints, followed by all upper endpoints.
val compute_proportion_intervals(const val& means, const val& half_widths) {
  const std::vector<double> centres = to_vector(means);
  const std::vector<double> widths = to_vector(half_widths);
  std::vector<double> endpoints(2 * centres.size());
  for (std::size_t index = 0; index < centres.size(); ++index) {
    const auto [low, high] = compute_proportion_interval(centres[index], widths.at(index));
    endpoints[index] = low;
    endpoints[centres.size() + index] = high;
  }
  return to_array(endpoints);
}

val get_split_moments(const val& values) {
  const auto [even, odd] = compute_split_moments(to_vector(values));
  return to_array(std::vector{even.count, even.mean, even.sum_of_squares, odd.count, odd.mean,
                              odd.sum_of_squares});
}

val get_worst_case(const val& flat_moments) {
  const std::vector<double> values = to_vector(flat_moments);
  std::vector<SplitMoments> instances;
  for (std::size_t index = 0; index < values.size(); index += 6)
    instances.push_back({{values[index], values[index + 1], values[index + 2]},
                         {values[index + 3], values[index + 4], values[index + 5]}});
  const auto [instance_index, value] = estimate_worst_case(instances);
  return to_array(
      std::vector<double>{static_cast<double>(instance_index), value.mean, value.half_width});
}

bool has_heavy_tail(const val& values) { return is_heavy_tailed(to_vector(values)); }

val get_histogram(const val& values, double first_edge, double bin_width, int bin_count) {
  return to_array(compute_histogram(to_vector(values), first_edge, bin_width, bin_count));
}

val merge_summaries(const val& earlier_summary, const val& later_summary) {
  Summary summary = to_summary(earlier_summary);
  summary.merge(to_summary(later_summary));
  return to_array(summary.serialise());
}

val get_statistics(const val& serialised_summary) {
  const Summary summary = to_summary(serialised_summary);
  val result = val::object();
  result.set("runs", summary.get_run_count());
  result.set("mean", to_array(summary.get_means()));
  result.set("stderr", to_array(summary.get_standard_errors()));
  result.set("confidenceMultiple", compute_critical_value(summary.get_run_count()));
  return result;
}

val fit_means(const std::string& request) {
  return capture_errors([&] { return to_array(structured::fit_means(request)); });
}

val open_replay(const std::string& text, int policy_index, int run_index) {
  return capture_errors(
      [&] { return std::make_shared<Replay>(read_experiment(text), policy_index, run_index); });
}

val seek_replay(Replay& replay, int round, double budget_ms) {
  return capture_errors([&] { return replay.seek(round, budget_ms); });
}

val get_frame(const Replay& replay) {
  return capture_errors([&] { return replay.get_frame().dump(); });
}

}  // namespace

EMSCRIPTEN_BINDINGS(regretlab) {
  emscripten::value_object<SampleMean>("SampleMean")
      .field("mean", &SampleMean::mean)
      .field("stderr", &SampleMean::standard_error);
  emscripten::function("catalogue", &get_catalogue);
  emscripten::function("getBoundaryTypes", &get_boundary_types);
  emscripten::function("check", &check_document<false>);
  emscripten::function("checkPoint", &check_document<true>);
  emscripten::function("storeTable", &update_table_store);
  emscripten::function("openChunk", &open_chunk);
  emscripten::function("merge", &merge_summaries);
  emscripten::function("statistics", &get_statistics);
  emscripten::function("quantiles", &get_quantile_curves);
  emscripten::function("median", &get_median);
  emscripten::function("medians", &get_median_curve);
  emscripten::function("slopes", &get_log_slopes);
  emscripten::function("computeProportionIntervals", &compute_proportion_intervals);
  emscripten::function("halves", &get_split_moments);
  emscripten::function("worstCase", &get_worst_case);
  emscripten::function("isHeavyTailed", &has_heavy_tail);
  emscripten::function("box", &get_box_plot);
  emscripten::function("histogram", &get_histogram);
  emscripten::function("findDeviation", &describe_deviation);
  emscripten::function("isSignificantlyLower", &is_significantly_lower);
  emscripten::function("isSignificantDifference", &is_significant_difference);
  emscripten::function("fitMeans", &fit_means);
  emscripten::function("openReplay", &open_replay);
  emscripten::function("installInterpreter", &install_interpreter);
  emscripten::function("memoryBytes", &emscripten_get_heap_size);
  emscripten::class_<Chunk>("Chunk")
      .smart_ptr<std::shared_ptr<Chunk>>("ChunkPointer")
      .function("testDecisions", &Chunk::test_decisions)
      .function("advance", &advance_chunk)
      .function("decisions", &get_decisions)
      .function("summary", &get_summary)
      .function("traces", &get_traces)
      .function("log", &get_log)
      .function("stops", &get_stopping_times)
      .function("finals", &get_finals);
  emscripten::class_<Replay>("Replay")
      .smart_ptr<std::shared_ptr<Replay>>("ReplayPointer")
      .function("seek", &seek_replay)
      .function("frame", &get_frame);
}

}  // namespace regretlab
