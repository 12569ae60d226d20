#include "core/families/finite/arms/unbounded_arms.hpp"

namespace regretlab::finite {

EnvironmentKind declare_exponential_environment() {
  static constexpr Range range{.low = 1e-9, .high = 1e9};
  return {.kind = {{.id = "exponential",
                    .title = "Exponential",
                    .summary = "Each pull gives an exponentially distributed reward with the arm's "
                               "mean. A prior on the "
                               "means is an inverse Gamma distribution."},
                   append_dynamics_parameters(make_unbounded_arm_parameters(range, {0.1, 5}, 2))},
          .traits = {exponential, positive, unbounded},
          .families = {"finite"},
          .make_scenario = [](const Json& environment, std::int64_t horizon) {
            return make_positive_scenario<ExponentialRewards>(environment, horizon, range);
          }};
}

}  // namespace regretlab::finite
