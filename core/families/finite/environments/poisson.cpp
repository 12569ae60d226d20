#include "core/families/finite/arms/unbounded_arms.hpp"

namespace regretlab::finite {

EnvironmentKind declare_poisson_environment() {
  static constexpr Range range{.low = 0, .high = 1e9};
  return {.kind = {{.id = "poisson",
                    .title = "Poisson",
                    .summary = "Each pull gives a Poisson-distributed count with the arm's mean. A "
                               "prior on the means "
                               "is a Gamma distribution."},
                   append_dynamics_parameters(make_unbounded_arm_parameters(range, {0, 5}, 2))},
          .traits = {poisson, positive, unbounded},
          .families = {"finite"},
          .make_scenario = [](const Json& environment, std::int64_t horizon) {
            return make_positive_scenario<PoissonRewards>(environment, horizon, range);
          }};
}

}  // namespace regretlab::finite
