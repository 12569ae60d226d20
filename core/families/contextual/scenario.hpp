#pragma once

#include <memory>

#include "core/families/contextual/examples.hpp"
#include "core/families/contextual/policy.hpp"

namespace regretlab::contextual {

// The scenario of the labelled rows `examples`. It also runs finite-armed policies.
std::unique_ptr<Scenario> create_scenario(GroundTruth truth,
                                          std::shared_ptr<const Examples> examples);

}  // namespace regretlab::contextual
