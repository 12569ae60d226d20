#include "core/families/finite/arms/unit_arms.hpp"

namespace regretlab::finite {
namespace {

struct BetaNoise {
  double concentration;
  double operator()(int /*arm*/, double mean, Rng& rng) const {
    if (mean < 1e-200 || mean == 1) return mean;
    return rng.beta(concentration * mean, concentration * (1 - mean));
  }
};

std::unique_ptr<Scenario> make_beta_scenario(const Json& environment, std::int64_t horizon) {
  auto [arms, ground_truth] = read_unit_arms(environment, horizon);
  ground_truth.has_known_distribution = false;
  const double concentration = JsonReader(environment).get_number("concentration");
  for (const double mean : arms.means.value_or(Vector{}))
    ground_truth.reward_variances.push_back(mean * (1 - mean) / (concentration + 1));
  return make_bandit_scenario(environment, ground_truth, arms, BetaNoise{concentration});
}

}  // namespace

[[clang::minsize]] EnvironmentKind declare_beta_environment() {
  auto parameters = make_unit_arm_parameters();
  parameters.push_back(
      make_shape_parameter("concentration", "Concentration ν",
                           "Larger values give less noise: the variance is μ(1 − μ)/(ν + 1).", 4));
  return {.kind = {{.id = "beta",
                    .title = "Beta",
                    .summary = "Each pull gives a Beta(νμ, ν(1 − μ)) reward between 0 and "
                               "1, whose mean is the arm's μ."},
                   append_dynamics_parameters(parameters)},
          .traits = {bounded},
          .families = {"finite"},
          .make_scenario = make_beta_scenario};
}

}  // namespace regretlab::finite
