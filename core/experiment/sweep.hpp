#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/catalogue/frame.hpp"
#include "core/experiment/sweep_targets.hpp"

namespace regretlab {

// Reports include the axes, so the keys of these three structs are public.
struct SweepVariable {
  std::string path;
  Vector values;
  FIELDS(path, values)
};

struct SweepAxis {
  std::vector<SweepVariable> variables;
  // The union of the variables' values, in ascending order.
  Vector values;
  bool is_log = false;
  FIELDS(variables, values, is_log)
};

struct SweepAxes {
  SweepAxis x;
  std::optional<SweepAxis> y;
  FIELDS(x, y)
};

// Declares the keys of one sweep variable.
std::vector<Parameter> make_variable_parameters();

// Validates `input`, the "sweep" of an otherwise validated `document` whose sweep targets are
// `targets`. Adds the sweep to `document`, and returns its axes with their values listed. Throws
// InputError. check_point(point) throws if the document of one point is invalid.
SweepAxes read_sweep(const Json& input, const std::vector<SweepTarget>& targets, Json& document,
                     const std::function<void(const Json&)>& check_point);

}  // namespace regretlab
