#include "core/families/finite/algorithms/priors.hpp"
#include <cmath>
#include "core/catalogue/input_error.hpp"

namespace regretlab::finite {

void PriorSettings::resolve(const GroundTruth& ground_truth) {
  ground_truth.resolve_noise(noise_variance);
  reward_family = ground_truth.get_assumed_family(noise_variance);
  if (ground_truth.is_bounded()) return;
  std::vector<double> means;
  std::vector<double> variances;
  double average_mean = 0;
  for (const auto [mean, variance] : ground_truth.moments) {
    means.push_back(mean);
    variances.push_back(std::max(variance, variance_range.low));
    average_mean += mean / ground_truth.arm_count;
  }
  if (ground_truth.has_random_means()) {
    prior_mean.set_default_per_arm(means);
    prior_variance.set_default_per_arm(variances);
  } else if (prior_mean.is_specified() || prior_variance.is_specified()) {
    prior_mean.set_default_per_arm({average_mean});
    prior_variance.set_default_per_arm({reward_family.variance});
  } else {
    prior_mean.description = prior_variance.description = "flat";
    prior_variance.per_arm.values = {Gaussian::flat().variance};
    return;
  }
  if (reward_family.is_positive() && std::ranges::min(prior_mean.per_arm.values) < 1e-9)
    throw InputError("priorMean", "must be at least 1e-9, since these rewards are never negative");
}

// Warns about the arm whose true mean has the largest root mean square distance from the prior
// mean, in prior standard deviations.
std::string PriorSettings::get_warning(const GroundTruth& ground_truth) const {
  double max_squared_z = 0;
  int farthest_arm = 0;
  for (int arm = 0; const auto [mean, variance] : ground_truth.moments) {
    const Gaussian prior = ground_truth.is_bounded() ? Gaussian{get_beta_prior(arm).mean(),
                                                                get_beta_prior(arm).variance()}
                                                     : get_gaussian_prior(arm);
    const double squared_z =
        ((mean - prior.mean) * (mean - prior.mean) + variance) / prior.variance;
    ++arm;
    if (squared_z <= max_squared_z) continue;
    max_squared_z = squared_z;
    farthest_arm = arm;
  }
  return format_prior_warning("arm " + to_text(farthest_arm) + "'s mean", std::sqrt(max_squared_z));
}

PolicyDescriptor PriorSettings::describe_as(const KindMetadata& metadata,
                                            std::vector<Field> policy_fields) {
  const std::vector<Field> prior_fields{
      bind_field(alpha, {.key = "alpha",
                         .label = "Prior wins α",
                         .type = Type::per_arm,
                         .default_value = 1.0,
                         .range = shape_range,
                         .slider_range = {.low = 0.1, .high = 100},
                         .help = "The Beta prior's first shape, which acts as a count of earlier "
                                 "successes. Larger values are more optimistic.",
                         .required_trait = bounded}),
      bind_field(beta, {.key = "beta",
                        .label = "Prior losses β",
                        .type = Type::per_arm,
                        .default_value = 1.0,
                        .range = shape_range,
                        .slider_range = {.low = 0.1, .high = 100},
                        .help = "The Beta prior's second shape, which acts as a count of earlier "
                                "failures. Larger values are more pessimistic.",
                        .required_trait = bounded}),
      bind_field(prior_mean,
                 {.key = "priorMean",
                  .label = "Prior mean m₀",
                  .type = Type::per_arm,
                  .default_value = Automatic{"the environment's prior if it has one, and "
                                             "otherwise the average of the arms' means"},
                  .range = gaussian_mean_range,
                  .slider_range = {.low = -5, .high = 5},
                  .help = "Where the policy expects an arm's mean to lie.",
                  .required_trait = unbounded}),
      bind_field(
          prior_variance,
          {.key = "priorVariance",
           .label = "Prior variance v₀",
           .type = Type::per_arm,
           .default_value =
               Automatic{"the environment's prior if it has one. Otherwise it is flat, so "
                         "that each arm is tried once first; or σ², if the mean is given"},
           .range = variance_range,
           .slider_range = {.low = 0.01, .high = 100},
           .help = "A variance, not a standard deviation. Smaller values make the prior more "
                   "confident. Poisson and "
                   "exponential rewards take the conjugate prior with this mean and variance, or "
                   "the Jeffreys prior if it is flat.",
           .required_trait = unbounded}),
      bind_field(noise_variance, make_noise_variance_parameter()),
      bind_field(ties, make_ties_parameter())};
  for (const Field& prior_field : prior_fields) {
    if (metadata.required_trait != bounded ||
        matches_trait(prior_field.parameter.required_trait, {bounded}))
      policy_fields.push_back(prior_field);
  }
  return {metadata, policy_fields};
}

}  // namespace regretlab::finite
