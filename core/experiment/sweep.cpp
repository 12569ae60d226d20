#include "core/experiment/sweep.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/catalogue/input_error.hpp"
#include "core/numeric/util/rounding.hpp"

namespace regretlab {
namespace {

using SweepValues = std::vector<double>;

std::string quote_path(const std::string& path) { return '"' + mark_path(path) + '"'; }

void sort_and_deduplicate(SweepValues& values) {
  std::sort(values.begin(), values.end());  // NOLINT(modernize-use-ranges): precompiled in libc++.
  values.erase(std::ranges::unique(values).begin(), values.end());
}

[[noreturn]] void reject_point_count(const std::string& size_text) {
  throw InputError(
      "", "has " + size_text + " points; the limit is " + to_text(limits::max_sweep_point_count));
}

// Returns the value at a `path` such as "policies[0].beta[1]". A missing key is added. Returns null
// if an index is malformed or out of range.
Json* find_value(Json& root, std::string_view path) {
  Json* value = &root;
  while (!path.empty()) {
    const std::size_t segment_end = std::min(path.find_first_of(".[", 1), path.size());
    const std::string segment(
        path.substr(path.front() == '.' ? 1 : 0, segment_end - (path.front() == '.')));
    path.remove_prefix(segment_end);
    if (segment.starts_with('[')) {
      const std::size_t index = std::strtoul(&segment[1], nullptr, 10);
      if (!value->is_array() || index >= value->size() || format_subscript(index) != segment)
        return nullptr;
      value = &(*value)[index];
    } else {
      if (!value->is_object()) return nullptr;
      value = &(*value)[segment];
    }
  }
  return value;
}

// `scratch_document` is a copy of the document, to which keys may be added.
const SweepTarget& find_target(const std::string& path, const std::vector<SweepTarget>& targets,
                               Json& scratch_document) {
  std::vector<std::string_view> paths;
  for (const SweepTarget& target : targets) {
    paths.push_back(target.path);
    if (path != target.path && !path.starts_with(target.path + "[")) continue;
    const Json* value = find_value(scratch_document, path);
    if (value == nullptr) throw InputError("path", quote_path(path) + " is not an entry of a list");
    if (value->is_array() && target.parameter.type != Type::per_arm) {
      throw InputError("path", quote_path(path) + " is a list; name one entry, such as " +
                                   quote_path(path + "[0]"));
    }
    return target;
  }
  throw InputError("path", quote_text(path) + " is not a number of this document" +
                               format_suggestion(path, paths));
}

// Fills in a range's defaults, and returns its values.
SweepValues expand_range(Json& variable, bool is_integer) {
  for (const char* key : {"from", "to"}) {
    if (!variable.contains(key)) throw InputError(key, "is missing; give it, or `values`");
  }
  if (!variable.contains("steps")) variable["steps"] = 11;
  if (!variable.contains("scale")) variable["scale"] = "linear";
  const auto first_value = variable["from"].get<double>();
  const auto last_value = variable["to"].get<double>();
  const auto step_count = variable["steps"].get<double>();
  if (step_count > limits::max_sweep_point_count) reject_point_count(to_text(step_count));
  const bool is_log = variable["scale"] == "log";
  if (is_log && std::min(first_value, last_value) <= 0) {
    throw InputError(first_value <= 0 ? "from" : "to", "must be above 0 on a log scale");
  }
  SweepValues values{first_value};
  for (int step_index = 1; step_index < step_count; ++step_index) {
    const double fraction = step_index / (step_count - 1);
    const double value =
        is_log ? std::exp(std::lerp(std::log(first_value), std::log(last_value), fraction))
               : std::lerp(first_value, last_value, fraction);
    const double scale =
        is_log ? 100 * value : std::max(std::abs(first_value), std::abs(last_value));
    values.push_back(fraction == 1 ? last_value : round_to_scale(value, scale));
  }
  for (double& value : values) value = is_integer ? std::round(value) : value;
  return values;
}

SweepValues read_values(Json& variable, const SweepTarget& target) {
  const bool is_listed = variable.contains("values");
  for (const char* key : {"from", "to", "steps"}) {
    if (is_listed && variable.contains(key)) throw InputError(key, "cannot be used with `values`");
  }
  const bool is_integer = target.parameter.type == Type::integer;
  SweepValues values =
      is_listed ? variable["values"].get<SweepValues>() : expand_range(variable, is_integer);
  const auto [low, high] = target.parameter.range;
  for (const double value : values) {
    if (value >= low && value <= high && (!is_integer || value == std::trunc(value))) continue;
    const char* endpoint_key = value == values.front() ? "from" : "to";
    throw InputError(is_listed ? "values" : endpoint_key,
                     "reaches " + to_text(value) + ", but " + mark_path(target.path) + " must be " +
                         (is_integer ? "a whole number " : "") + "between " + to_text(low) +
                         " and " + to_text(high));
  }
  sort_and_deduplicate(values);
  return values;
}

// Returns the axis, and replaces `variables` with their validated form.
SweepAxis read_axis(Json& variables, const std::vector<SweepTarget>& targets,
                    Json& scratch_document, std::vector<std::string>& swept_paths) {
  const bool is_list = variables.is_array();
  if (!is_list) variables = Json::array({variables});
  if (variables.empty() || variables.size() > limits::max_policy_count) {
    throw InputError("", "must have from 1 to " + to_text(limits::max_policy_count) + " variables");
  }
  SweepAxis axis;
  SweepValues axis_values;
  for (Json& variable : variables) {
    prefix_error_path(is_list ? format_subscript(axis.variables.size()) : "", [&] {
      variable = check_object(variable, make_variable_parameters(), {});
      const auto path = variable["path"].get<std::string>();
      const SweepTarget& target = find_target(path, targets, scratch_document);
      for (const std::string& swept_path : swept_paths) {
        if (path == swept_path || path.starts_with(swept_path + "[") ||
            swept_path.starts_with(path + "["))
          throw InputError("path", quote_path(path) + " is already swept");
      }
      swept_paths.push_back(path);
      const SweepValues values = read_values(variable, target);
      for (const double value : values) axis_values.push_back(value);
      axis.variables.push_back({path, values});
    });
  }
  sort_and_deduplicate(axis_values);
  for (const auto& [path, values] : axis.variables) {
    if (path.starts_with("policies") || values.size() == axis_values.size()) continue;
    throw InputError("", "has values that " + mark_path(path) +
                             " lacks; only a policy's parameter may have a range of its own");
  }
  axis.values = axis_values;
  axis.is_log = axis_values.front() > 0 && variables.front().value("scale", "") == "log";
  return axis;
}

// Both endpoints of a one-dimensional sweep must be valid. A heat map leaves invalid cells blank
// instead.
void check_endpoints(const SweepAxis& axis, const Json& document,
                     const std::function<void(const Json&)>& check_point) {
  for (const bool is_first : {true, false}) {
    Json point_document = document;
    std::string value_text;
    for (const auto& [path, values] : axis.variables) {
      const double value = is_first ? values.front() : values.back();
      *find_value(point_document, path) = value;
      value_text = to_text(value);
    }
    try {
      check_point(point_document);
    } catch (const InputError& error) {
      throw InputError("x", "reaches " + value_text + ", where " + error.to_markup());
    }
  }
}

}  // namespace

std::vector<Parameter> make_variable_parameters() {
  std::vector<Parameter> parameters;
  const auto add_parameter = [&](std::string_view key, std::string_view label, Type type,
                                 std::string_view help) -> Parameter& {
    return parameters.emplace_back(Parameter{
        .key = key, .label = label, .type = type, .default_value = Omitted{}, .help = help});
  };
  add_parameter("path", "Vary", Type::text, "The number to vary, such as environment.means[1].")
      .default_value = Required{};
  add_parameter("values", "Values", Type::numbers, "A list of values to use instead of a range.")
      .max_length = limits::max_sweep_point_count;
  add_parameter("from", "From", Type::number, "The first value of a range.");
  add_parameter("to", "To", Type::number, "The last value of a range.");
  add_parameter("steps", "Steps", Type::integer, "How many values the range has; 11 if omitted.")
      .range = {.low = 1, .high = 1e9};
  add_parameter(
      "scale", "Scale", Type::choice,
      "Whether the values have equal differences (linear, the default) or equal ratios (log).")
      .choices = {"linear", "log"};
  return parameters;
}

SweepAxes read_sweep(const Json& input, const std::vector<SweepTarget>& targets, Json& document,
                     const std::function<void(const Json&)>& check_point) {
  Json sweep = check_object(input, {}, {}, {"x", "y"});
  if (!input.contains("x")) throw InputError("x", "is missing");
  SweepAxes axes;
  std::vector<std::string> swept_paths;
  Json scratch_document = document;
  double point_count = 1;
  std::string size_text;
  for (const char* axis_name : {"x", "y"}) {
    if (!input.contains(axis_name)) continue;
    sweep[axis_name] = input[axis_name];
    SweepAxis& axis = *axis_name == 'x' ? axes.x : axes.y.emplace();
    axis = prefix_error_path(axis_name, [&] {
      return read_axis(sweep[axis_name], targets, scratch_document, swept_paths);
    });
    const auto value_count = static_cast<double>(axis.values.size());
    point_count *= value_count;
    size_text += size_text.empty() ? to_text(value_count)
                                   : " × " + to_text(value_count) + " = " + to_text(point_count);
  }
  if (point_count > limits::max_sweep_point_count) reject_point_count(size_text);
  if (!input.contains("y")) check_endpoints(axes.x, document, check_point);
  document["sweep"] = sweep;
  return axes;
}

}  // namespace regretlab
