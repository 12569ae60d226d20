#pragma once

#include <string>
#include <vector>

#include "core/catalogue/parameter.hpp"

namespace regretlab {

// A path in a document that holds a number, a list of numbers or a table.
struct SweepTarget {
  std::string path;  // In the format of error paths: "policies[0].alpha".
  Parameter parameter;
};

// Appends to `targets` the numeric parameters of `validated_object`, which is at path `prefix`.
void find_sweep_targets(const Json& validated_object, const std::vector<Parameter>& parameters,
                        const Traits& traits, const std::string& prefix,
                        std::vector<SweepTarget>& targets);

}  // namespace regretlab
