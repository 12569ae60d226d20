#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/bandit/scenarios/scenario.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// A table of arms and their observed rewards. A pull returns one of that arm's rewards, drawn with
// replacement.
struct Outcomes {
  GroundTruth ground_truth;
  std::shared_ptr<const Environment> environment;
  double max_variance;
};

std::vector<Parameter> make_outcomes_parameters();
// Throws InputError unless every reward lies in `range`.
Outcomes read_outcomes(const Json& environment, std::int64_t horizon, Range range);

}  // namespace regretlab::finite
