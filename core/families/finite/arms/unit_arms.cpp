#include "core/families/finite/arms/unit_arms.hpp"

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>
#include <vector>

namespace regretlab::finite {
namespace {

constexpr Range unit_range{.low = 0, .high = 1};

constexpr MeanPrior beta_prior{
    .keys = {"alpha", "beta"},
    .draw_mean = [](double alpha, double beta, Rng& rng) { return rng.beta(alpha, beta); },
    .compute_moments =
        [](double alpha, double beta) {
          const Beta distribution{alpha, beta};
          return Gaussian{distribution.mean(), distribution.variance()};
        }};

}  // namespace

Parameter make_shape_parameter(std::string_view key, std::string_view label, std::string_view help,
                               double default_value) {
  return declare_number(key, label, default_value, shape_range, {0.1, 100}, help);
}

std::vector<Parameter> make_unit_arm_parameters() {
  return make_arm_parameters(
      unit_range, unit_range,
      {make_shape_parameter("alpha", "Beta shape α", "Larger values give higher means."),
       make_shape_parameter("beta", "Beta shape β", "Larger values give lower means.")});
}

std::pair<ArmSpecification, GroundTruth> read_unit_arms(const Json& environment,
                                                        std::int64_t horizon) {
  const ArmSpecification arms = read_arms(environment, unit_range, beta_prior);
  GroundTruth ground_truth{{.arm_count = arms.arm_count, .horizon = static_cast<double>(horizon)}};
  if (!arms.means) {
    const Json& prior = environment["prior"];
    if (prior["alpha"].is_number() && prior["beta"].is_number())
      ground_truth.prior = {prior["alpha"], prior["beta"]};
  }
  return {arms, ground_truth};
}

}  // namespace regretlab::finite
