#include "core/families/linear/features.hpp"

namespace regretlab::linear {

EnvironmentKind declare_linear_environment() {
  std::vector<Parameter> parameters = make_feature_parameters(list_action_sets());
  parameters.push_back(
      make_variance_parameter("The variance of a reward, not its standard deviation."));
  return {.kind = {{.id = "linear",
                    .title = "Linear",
                    .summary = "An action is a vector. Its reward is its inner product "
                               "with an unknown θ, plus normal noise."},
                   parameters},
          .traits = {bandit::gaussian, bandit::unbounded},
          .families = {"linear", "finite"},
          .make_scenario = [](const Json& environment, std::int64_t horizon) {
            GroundTruth truth = read_features(JsonReader(environment), horizon);
            truth.variance = JsonReader(environment).get_number("variance");
            return make_scenario(std::move(truth), get_policies());
          }};
}

}  // namespace regretlab::linear
