#include "core/bandit/scenarios/mean_estimates.hpp"
#include "core/families/finite/arms/unbounded_arms.hpp"

namespace regretlab::finite {
namespace {

struct GaussianNoise {
  double deviation;
  double operator()(int /*arm*/, double mean, Rng& rng) const {
    return mean + deviation * rng.normal();
  }
};

constexpr MeanPrior gaussian_prior{
    .keys = {"mean", "variance"},
    .draw_mean = [](double mean, double variance,
                    Rng& rng) { return mean + std::sqrt(variance) * rng.normal(); },
    .compute_moments = [](double mean, double variance) { return Gaussian{mean, variance}; }};

[[clang::minsize]] std::unique_ptr<Scenario> make_gaussian_scenario(const Json& environment,
                                                                    std::int64_t horizon) {
  const ArmSpecification arms = read_arms(environment, gaussian_mean_range, gaussian_prior);
  PerArm variances;
  ArgumentReader(environment, arms.arm_count).read_value({.key = "variance"}, variances);
  const RewardFamily reward_family = RewardFamily::make_gaussian(variances.values);
  GroundTruth ground_truth{{arms.arm_count, static_cast<double>(horizon), reward_family}};
  ground_truth.trial_counts = read_trials(environment, arms.arm_count);
  if (reward_family.precisions)
    return make_bandit_scenario(environment, ground_truth, arms, FamilyNoise{reward_family});
  return make_bandit_scenario(environment, ground_truth, arms,
                              GaussianNoise{std::sqrt(reward_family.variance)});
}

}  // namespace

[[clang::minsize]] EnvironmentKind declare_gaussian_environment() {
  auto parameters = make_unbounded_arm_parameters(gaussian_mean_range, {.low = -2, .high = 2}, 0);
  parameters
      .emplace_back(declare_number("variance", "Noise variance σ²", 1.0, variance_range,
                                   {0.01, 100},
                                   "The variance of a reward, not its standard deviation."))
      .type = Type::per_arm;
  parameters.push_back(declare_trials_parameter());
  return {.kind = {.metadata = {.id = "gaussian",
                                .title = "Gaussian",
                                .summary = "Each pull gives the arm's mean plus normal noise."},
                   .parameters = append_dynamics_parameters(parameters)},
          .traits = {gaussian, unbounded},
          .families = {"finite"},
          .make_scenario = make_gaussian_scenario};
}

}  // namespace regretlab::finite
