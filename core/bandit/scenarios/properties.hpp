#pragma once

#include <optional>
#include <vector>

#include "core/bandit/model/frame.hpp"
#include "core/bandit/scenarios/mean_estimates.hpp"
#include "core/catalogue/properties.hpp"

namespace regretlab::bandit {

// Alternative means within a structure, and the fraction of the bound's constant due to them.
struct ConfusingAlternative {
  Vector means;
  double share;
  FIELDS(means, share)
};

// The asymptotic lower bound constant * ln n on regret. Reports include it, so its keys are public.
struct RegretLowerBound {
  double constant;
  // Pulls of each arm per unit of ln n. An optimal arm's is infinite, which JSON writes as null.
  Annotated<Vector, "(number | null)[]"> allocation;
  // With a structure: a bound on the relative error of `constant`, and the closest alternatives.
  std::optional<double> error;
  std::optional<std::vector<ConfusingAlternative>> alternatives;
  FIELDS(constant, allocation, error, alternatives)
};

// The lower bound for best-arm identification. Reports include it, so its keys are public.
struct IdentificationLowerBound {
  // T*: the minimum sample count per unit of ln(1/delta).
  double characteristic_time;
  // The sampling proportions that attain T*.
  Vector weights;
  // Under a fixed confidence: T* kl(delta, 1 - delta), which bounds the mean stopping time.
  std::optional<double> samples;
  FIELDS(characteristic_time, weights, samples)
};

struct BanditProperties : ScenarioProperties {
  using Base = ScenarioProperties;
  std::optional<RegretLowerBound> lower_bound;
  // With a structure: the bound for the same means without it.
  std::optional<RegretLowerBound> unstructured_bound;
  std::optional<IdentificationLowerBound> identification;
  // The "proved" stopping threshold has no proof for this reward distribution.
  bool is_unproved = false;
  std::optional<std::vector<ObservedArm>> observed_arms;
  std::optional<std::vector<MeanEstimate>> estimates;
  FIELDS(lower_bound, unstructured_bound, identification, is_unproved, observed_arms, estimates)
};

}  // namespace regretlab::bandit
