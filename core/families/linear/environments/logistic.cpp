#include "core/families/linear/features.hpp"

namespace regretlab::linear {

EnvironmentKind declare_logistic_environment() {
  return {.kind = {{.id = "logistic",
                    .title = "Logistic",
                    .summary = "An action is a vector. Its reward is 1 or 0, with "
                               "log-odds equal to its inner product with θ."},
                   make_feature_parameters({list_action_sets().front()})},
          .traits = {bandit::bounded},
          .families = {"logistic", "finite"},
          .make_scenario = [](const Json& environment, std::int64_t horizon) {
            GroundTruth truth = read_features(JsonReader(environment), horizon);
            truth.is_logistic = true;
            return make_scenario(std::move(truth), get_logistic_policies());
          }};
}

}  // namespace regretlab::linear
