#pragma once

#include <memory>

#include "core/catalogue/family.hpp"
#include "core/families/linear/policy.hpp"

namespace regretlab::linear {

// Creates a linear, logistic or spectral bandit. On a fixed list it also runs finite-armed
// policies.
std::unique_ptr<Scenario> make_scenario(GroundTruth truth, const Policies& policies);

// Declares the prior on theta, as an object with a `variance` field.
Parameter make_prior_parameter(std::string_view help);
Parameter make_variance_parameter(std::string_view help);

}  // namespace regretlab::linear
