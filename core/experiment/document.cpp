#include "core/experiment/document.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/catalogue/input_error.hpp"
#include "core/experiment/families.hpp"
#include "core/experiment/sweep.hpp"

namespace regretlab {
namespace {

std::vector<Parameter> make_document_parameters() {
  return {{.key = "title",
           .label = "Title",
           .type = Type::text,
           .default_value = Omitted{},
           .help = "Shown above the charts."},
          {.key = "horizon",
           .label = "Horizon n",
           .type = Type::integer,
           .default_value = 1000.0,
           .range = {.low = 1, .high = limits::max_horizon},
           .slider_range = {.low = 10, .high = 1e6},
           .help = "The number of rounds in each run."},
          {.key = "runs",
           .label = "Runs",
           .type = Type::integer,
           .default_value = 1000.0,
           .range = {.low = 1, .high = limits::max_run_count},
           .slider_range = {.low = 1, .high = 1e5},
           .help = "How many independent runs to average."},
          {.key = "seed",
           .label = "Seed",
           .type = Type::integer,
           .default_value = 1.0,
           .range = {.low = 0, .high = limits::max_seed},
           .help = "The same seed gives the same numbers."},
          make_goal_parameter()};
}

Parameter make_label_parameter() {
  return {.key = "label",
          .label = "Label",
          .type = Type::text,
          .default_value = Omitted{},
          .help = "The policy's name in charts and tables."};
}

// Runs before other validation, since a newer document may have keys that this release does not
// define.
void check_format(const Json& input) {
  if (!input.is_object() || !input.contains("format")) return;
  const Json& format = input["format"];
  if (format == document_format) return;
  if (format.is_number_integer() && format > document_format) {
    throw InputError("format", "is " + format.dump() +
                                   ", which needs a newer Regret Lab; this one reads format " +
                                   to_text(document_format));
  }
  throw InputError("format", "must be " + to_text(document_format));
}

const Json& get_required_value(const Json& object, const std::string& key) {
  if (!object.contains(key)) throw InputError(key, "is missing");
  return object[key];
}

const EnvironmentKind& find_environment(const Json& input) {
  std::vector<const EnvironmentKind*> kinds;
  std::vector<std::string_view> ids;
  for (const Family& family : get_families()) {
    for (const EnvironmentKind& environment : family.environments) {
      kinds.push_back(&environment);
      ids.push_back(environment.kind.metadata.id);
    }
  }
  return *kinds[find_kind_index(input, ids)];
}

struct PolicyMatch {
  std::string_view family_name;
  const Kind* kind;
};

PolicyMatch find_policy(const Json& input, const EnvironmentKind& environment) {
  // The environment's own families come first, so they take precedence if two families define the
  // same id.
  std::vector<std::string_view> family_order = environment.families;
  for (const Family& family : get_families()) {
    if (!matches_trait(family.name, family_order)) family_order.push_back(family.name);
  }
  std::vector<PolicyMatch> policies;
  std::vector<std::string_view> ids;
  for (const std::string_view family_name : family_order) {
    for (const Kind& kind :
         std::ranges::find(get_families(), family_name, &Family::name)->policies) {
      if (matches_trait(kind.metadata.id, ids)) continue;
      policies.push_back({.family_name = family_name, .kind = &kind});
      ids.push_back(kind.metadata.id);
    }
  }
  const PolicyMatch match = policies[find_kind_index(input, ids)];
  const KindMetadata& metadata = match.kind->metadata;
  const std::string error_prefix =
      mark_name(metadata.id) + " cannot run on " + mark_name(environment.kind.metadata.id);
  if (!matches_trait(match.family_name, environment.families)) {
    throw InputError("kind", error_prefix + ": it is a policy for " +
                                 std::string(match.family_name) + " problems");
  }
  if (!matches_trait(metadata.required_trait, environment.traits)) {
    throw InputError("kind", error_prefix + ": it needs an environment that is " +
                                 std::string(metadata.required_trait));
  }
  return match;
}

void check_memory(const Plan& plan) {
  if (plan.bytes_per_run <= limits::max_run_bytes) return;
  throw InputError("", "would need about " + to_text(std::ceil(plan.bytes_per_run / 1e6)) +
                           " MB for one run on this environment; the limit is " +
                           to_text(limits::max_run_bytes / 1e6) + " MB");
}

// Appends each policy's plan to `experiment`, and returns the validated policies.
Json read_policies(const Json& input, const EnvironmentKind& environment, Experiment& experiment,
                   std::vector<SweepTarget>& sweep_targets) {
  if (!input.is_array() || input.empty())
    throw InputError("", "must be a list of at least one policy");
  if (input.size() > limits::max_policy_count) {
    throw InputError("", "has " + std::to_string(input.size()) + " entries; the limit is " +
                             to_text(limits::max_policy_count));
  }
  Json validated_policies = Json::array();
  for (const Json& policy : input) {
    prefix_error_path(format_subscript(validated_policies.size()), [&] {
      const auto [family_name, kind] = find_policy(policy, environment);
      std::vector<Parameter> parameters = kind->parameters;
      parameters.push_back(make_label_parameter());
      validated_policies.push_back(
          check_kind(policy, kind->metadata.id, parameters, environment.traits));
      const Plan& plan = experiment.plans.emplace_back(experiment.scenario->make_plan(
          *std::ranges::find(get_families(), family_name, &Family::name),
          validated_policies.back()));
      check_memory(plan);
      find_sweep_targets(validated_policies.back(), parameters, environment.traits,
                         "policies" + format_subscript(experiment.kinds.size()) + ".",
                         sweep_targets);
      experiment.kinds.push_back(kind);
    });
  }
  return validated_policies;
}

Experiment read_document(const Json& input) {
  check_format(input);
  const Json settings = check_object(input, make_document_parameters(), {},
                                     {"format", "environment", "policies", "sweep", "view"});
  Experiment experiment{
      .horizon = settings["horizon"], .run_count = settings["runs"], .seed = settings["seed"]};
  Json document = {{"format", document_format}};
  if (settings.contains("title")) document["title"] = settings["title"];

  const Json& environment_input = get_required_value(input, "environment");
  const EnvironmentKind* environment = nullptr;
  std::unique_ptr<Scenario> scenario;
  std::vector<SweepTarget> sweep_targets;
  prefix_error_path("environment", [&] {
    environment = &find_environment(environment_input);
    const auto& [metadata, parameters, group] = environment->kind;
    document["environment"] =
        check_kind(environment_input, metadata.id, parameters, environment->traits);
    scenario = environment->make_scenario(document["environment"], experiment.horizon);
    find_sweep_targets(document["environment"], parameters, environment->traits, "environment.",
                       sweep_targets);
  });
  const Goal goal = settings.contains("goal") ? read_goal(settings["goal"]) : Goal{};
  if (goal.is_identification()) prefix_error_path("goal", [&] { scenario->set_goal(goal); });
  experiment.scenario = std::move(scenario);
  find_sweep_targets(settings, make_document_parameters(), {}, "", sweep_targets);

  const Json& policies = get_required_value(input, "policies");
  document["policies"] = prefix_error_path(
      "policies", [&] { return read_policies(policies, *environment, experiment, sweep_targets); });
  for (const auto& [key, value] : settings.items()) document[key] = value;
  if (input.contains("sweep")) {
    experiment.axes = std::make_shared<const SweepAxes>(prefix_error_path("sweep", [&] {
      return read_sweep(input["sweep"], sweep_targets, document, read_document);
    }));
  }
  experiment.sweep_targets =
      std::make_shared<const std::vector<SweepTarget>>(std::move(sweep_targets));
  experiment.document = std::make_shared<const Json>(std::move(document));
  return experiment;
}

}  // namespace

bool Experiment::have_same_settings(std::size_t policy_index,
                                    std::size_t other_policy_index) const {
  const auto get_unlabelled_settings = [this](std::size_t index) {
    Json settings = (*document)["policies"][index];
    settings.erase("label");
    return settings;
  };
  return get_unlabelled_settings(policy_index) == get_unlabelled_settings(other_policy_index);
}

Experiment read_experiment(std::string_view text) { return read_document(parse_json(text)); }

Json describe_catalogue() {
  Json catalogue = {{"format", document_format},
                    {"limits",
                     {{"arms", limits::max_arm_count},
                      {"policies", limits::max_policy_count},
                      {"textLength", limits::max_text_length}}},
                    {"label", describe(make_label_parameter())}};
  for (const Parameter& parameter : make_variable_parameters())
    catalogue["variable"].push_back(describe(parameter));
  for (const Parameter& parameter : make_document_parameters())
    catalogue["document"].push_back(describe(parameter));
  for (const auto& [name, title, unit] : measure_kinds) {
    constexpr std::array unit_names{"amount", "count", "event", "level", "indicator"};
    catalogue["measures"].push_back(
        {{"name", name}, {"title", title}, {"unit", unit_names.at(std::to_underlying(unit))}});
  }
  for (const Family& family : get_families()) {
    Json& family_entry = catalogue["families"].emplace_back();
    family_entry = {{"name", family.name},
                    {"guestGroup", family.cross_family_group},
                    {"nanoseconds", family.nanoseconds_per_cost_unit},
                    {"symbols", Json::array()}};
    for (const auto& [tex, meaning] : family.symbols)
      family_entry["symbols"].push_back({{"tex", tex}, {"meaning", meaning}});
    for (const EnvironmentKind& environment : family.environments) {
      Json entry = describe(environment.kind);
      entry["traits"] = environment.traits;
      entry["families"] = environment.families;
      catalogue["environments"].push_back(entry);
    }
    for (const Kind& policy : family.policies) {
      Json entry = describe(policy);
      entry["family"] = family.name;
      catalogue["policies"].push_back(entry);
    }
  }
  return catalogue;
}

}  // namespace regretlab
