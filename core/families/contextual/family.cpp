#include <vector>

#include "core/families/contextual/frame.hpp"
#include "core/families/contextual/policy.hpp"

namespace regretlab {

namespace contextual {

const Policies& get_policies() {
  static const Policies policy_list{{"",
                                     {
                                         POLICY(linucb),
                                         POLICY(linear_thompson),
                                         POLICY(epsilon_greedy),
                                         POLICY(best_fixed_arm),
                                         POLICY(custom),
                                     }}};
  return policy_list;
}

std::vector<EnvironmentKind> list_environments() {
  return append_group("Features and control", {ENVIRONMENT(labelled)});
}

}  // namespace contextual

Family declare_contextual_family() {
  return {.name = "contextual",
          .environments = contextual::list_environments(),
          .policies = contextual::get_policies().get_kinds(),
          .nanoseconds_per_cost_unit = 35,
          .symbols = {{"t", "the round"},
                      {R"(\hat\theta)", "the estimate of θ"},
                      {R"(\tilde\theta)", "a random sample of θ"},
                      {"V", "the regularised sum of the past features' outer products"}},
          .frame_describers = {describe_type<contextual::ContextualFrame>}};
}

}  // namespace regretlab
