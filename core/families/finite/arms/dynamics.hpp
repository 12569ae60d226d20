#pragma once

// Options of any finite-armed environment: non-stationary means, and batched or delayed feedback.
#include <memory>
#include <vector>

#include "core/bandit/scenarios/scenario.hpp"
#include "core/families/finite/arms/changing_arms.hpp"
#include "core/families/finite/arms/means.hpp"

namespace regretlab::finite {

// Appends "change", "batch" and "delay".
std::vector<Parameter> append_dynamics_parameters(std::vector<Parameter> parameters);

// Creates the scenario of a validated environment. `stationary_arms` is used if the means never
// change.
std::unique_ptr<Scenario> make_scenario_with_dynamics(
    const Json& environment, GroundTruth ground_truth, const ArmSpecification& arms,
    std::shared_ptr<const Environment> stationary_arms, const ChangingArms::Noise& noise);

template <class Noise>
std::unique_ptr<Scenario> make_bandit_scenario(const Json& environment,
                                               const GroundTruth& ground_truth,
                                               const ArmSpecification& arms, const Noise& noise) {
  return make_scenario_with_dynamics(
      environment, ground_truth, arms,
      std::make_shared<StationaryArms<Noise>>(arms.arm_count, arms.draw_means, noise), noise);
}

}  // namespace regretlab::finite
