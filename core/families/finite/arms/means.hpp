#pragma once

// The ways in which a document specifies its arms: listed, generated, or drawn from a prior in each
// run.
#include <array>
#include <optional>
#include <vector>

#include "core/bandit/environments/stationary_arms.hpp"
#include "core/catalogue/parameter.hpp"
#include "core/families/finite/policy.hpp"
#include "core/numeric/distributions/distributions.hpp"

namespace regretlab::finite {

// Declares "means", "arms", "prior" and "names", for means within `range`.
std::vector<Parameter> make_arm_parameters(Range range, Range slider_range,
                                           std::vector<Parameter> prior_parameters);

struct ArmSpecification {
  int arm_count;
  // Empty if each run draws its own means.
  std::optional<std::vector<double>> means;
  MeanSampler draw_means;
  std::vector<Gaussian> moments;  // Prior mean and variance of each drawn mean.
};

// A two-parameter prior, such as a Beta: its parameter keys, its sampler and its moments.
struct MeanPrior {
  std::array<const char*, 2> keys;
  double (*draw_mean)(double first_parameter, double second_parameter, Rng& rng);
  Gaussian (*compute_moments)(double first_parameter, double second_parameter);
};

// Reads the arms of a validated environment.
ArmSpecification read_arms(const Json& environment, Range range, MeanPrior prior);

}  // namespace regretlab::finite
