#include "core/experiment/description.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/catalogue/frame.hpp"
#include "core/experiment/checkpoints.hpp"
#include "core/experiment/families.hpp"
#include "core/experiment/labels.hpp"

namespace regretlab {
namespace {

// A Bound, evaluated at the recorded rounds. Reports include it, so its keys are public.
struct EvaluatedBound {
  std::string_view label;
  std::string assumes;
  Bound::SideName side;
  // Empty for a bound on regret.
  std::optional<std::string_view> measure;
  // The policy's index; empty if the bound holds for every policy.
  std::optional<int> policy;
  std::optional<double> constant;
  Vector values;
  FIELDS(label, assumes, side, measure, policy, constant, values)
};

// The data that the engine needs to run an experiment, or one point of a sweep.
struct RunSpecification {
  Annotated<Json, "FullExperiment"> experiment;
  // A distinct name for each policy.
  std::vector<std::string> labels;
  // The rounds at which runs are recorded.
  std::vector<std::int64_t> rounds;
  std::vector<std::string_view> measures;
  Annotated<std::string_view, "MeasureName"> primary_measure;
  // The number of arms, starting at arm 0, whose play counts can be recorded.
  int counted_arms;
  // The approximate cost of one round, in the units of Scenario::get_relative_cost().
  double relative_cost;
  // For each policy: its multiple of `relative_cost`, its estimated memory for one run, and the
  // number of runs in its run batch.
  Vector policy_relative_costs, policy_bytes;
  std::vector<std::int64_t> policy_batch_sizes;
  std::vector<EvaluatedBound> bounds;
  FIELDS(experiment, labels, rounds, measures, primary_measure, counted_arms, relative_cost,
         policy_relative_costs, policy_bytes, policy_batch_sizes, bounds)
};

// Reports include these keys.
struct DiagnosticsDescription {
  // The value that each "auto" parameter resolved to.
  Annotated<Json, "Record<string, number | string>"> resolved;
  std::optional<std::string> warning;
  FIELDS(resolved, warning)
};

struct SweepTargetDescription {
  std::string path;
  Annotated<Json, "Parameter"> parameter;
  FIELDS(path, parameter)
};

struct ValidatedExperiment : RunSpecification {
  using Base = RunSpecification;
  // As `labels`, with each parameter's label in place of its key: "α = 10" for "alpha 10".
  std::vector<std::string> form_labels;
  Annotated<Json, "ScenarioProperties"> properties;
  // One entry per policy.
  std::vector<DiagnosticsDescription> diagnostics;
  // For each policy: the approximate number of rounds that a run simulates.
  Vector policy_rounds;
  // The numbers, lists and tables that a sweep may vary.
  std::vector<SweepTargetDescription> sweep_targets;
  std::optional<SweepAxes> axes;
  FIELDS(form_labels, properties, diagnostics, policy_rounds, sweep_targets, axes)
};

DiagnosticsDescription describe_diagnostics(const PolicyDiagnostics& diagnostics) {
  DiagnosticsDescription description;
  description.resolved.value = Json::object();
  for (const auto& [key, setting] : diagnostics.resolved_parameters)
    description.resolved.value[std::string(key)] =
        setting.get_number() ? Json(setting.value) : Json(setting.description);
  if (!diagnostics.warning.empty()) description.warning = diagnostics.warning;
  return description;
}

std::vector<EvaluatedBound> describe_bounds(const Experiment& experiment,
                                            const std::vector<std::int64_t>& rounds) {
  std::vector<EvaluatedBound> evaluated_bounds;
  for (int policy_index = -1; policy_index < std::ssize(experiment.plans); ++policy_index) {
    for (const Bound& bound : policy_index < 0 ? experiment.scenario->compute_bounds()
                                               : experiment.plans[policy_index].bounds) {
      EvaluatedBound& evaluated_bound =
          evaluated_bounds.emplace_back(bound.label, bound.assumptions, bound.side);
      if (bound.measure != Measure::regret)
        evaluated_bound.measure = get_measure_kind(bound.measure).name;
      if (policy_index >= 0) evaluated_bound.policy = policy_index;
      evaluated_bound.constant = bound.constant;
      for (const std::int64_t round : rounds)
        evaluated_bound.values.push_back(bound.evaluate(static_cast<double>(round)));
    }
  }
  return evaluated_bounds;
}

RunSpecification describe_run(const Experiment& experiment,
                              const std::vector<std::int64_t>& rounds) {
  const Scenario& scenario = *experiment.scenario;
  RunSpecification specification{
      .labels = make_policy_labels(*experiment.document, experiment.kinds, LabelStyle::keys),
      .rounds = rounds,
      .primary_measure = {get_measure_kind(scenario.get_primary_measure()).name},
      .counted_arms = scenario.get_counted_arm_count(),
      .relative_cost = scenario.get_relative_cost(),
      .bounds = describe_bounds(experiment, rounds)};
  specification.experiment.value = *experiment.document;
  for (const ScenarioMeasure& scenario_measure : scenario.get_measures())
    specification.measures.push_back(get_measure_kind(scenario_measure.measure).name);
  for (const Plan& plan : experiment.plans) {
    specification.policy_relative_costs.push_back(plan.relative_cost);
    specification.policy_bytes.push_back(plan.bytes_per_run);
    specification.policy_batch_sizes.push_back(plan.get_run_batch_size());
  }
  return specification;
}

}  // namespace

Json describe(const Experiment& experiment, bool is_point) {
  if (is_point) return serialise(describe_run(experiment, {experiment.horizon}));
  const Scenario& scenario = *experiment.scenario;
  ValidatedExperiment description{
      describe_run(experiment, compute_checkpoints(experiment.horizon))};
  description.form_labels =
      make_policy_labels(*experiment.document, experiment.kinds, LabelStyle::form);
  description.properties.value = scenario.get_properties();
  const auto horizon = static_cast<double>(experiment.horizon);
  const double stopping_time =
      std::min(horizon, scenario.estimate_stopping_time().value_or(horizon));
  for (const Plan& plan : experiment.plans) {
    description.diagnostics.push_back(describe_diagnostics(plan.diagnostics));
    description.policy_rounds.push_back(
        plan.seeks_best_arm ? stopping_time : plan.skip_ahead_cost.value_or(horizon));
  }
  for (const auto& [path, parameter] : *experiment.sweep_targets) {
    Json& declaration = description.sweep_targets.emplace_back(path).parameter.value;
    declaration = describe(parameter);
    declaration.erase("kinds");
    if (parameter.label.empty()) declaration["label"] = path.substr(path.rfind('.') + 1);
  }
  if (experiment.axes) description.axes = *experiment.axes;
  return serialise(description);
}

Json describe_result_types() {
  Json types;
  describe_type<RunSpecification>(types["structs"]["RunSpecification"]);
  describe_type<ValidatedExperiment>(types["structs"]["ValidatedExperiment"]);
  for (const Family& family : get_families()) {
    family.describe_properties(types["properties"].emplace_back());
    for (const auto describe_frame : family.frame_describers)
      describe_frame(types["frames"].emplace_back());
  }
  return types;
}

}  // namespace regretlab
