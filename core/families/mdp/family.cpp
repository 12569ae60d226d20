#include <vector>

#include "core/families/mdp/frame.hpp"
#include "core/families/mdp/policy.hpp"
#include "core/families/mdp/properties.hpp"

namespace regretlab {

namespace mdp {

const Policies& get_policies() {
  static const Policies policy_list{{"",
                                     {
                                         POLICY(psrl),
                                         POLICY(psrl_dithering),
                                         POLICY(ucrl2),
                                         POLICY(ucbvi),
                                         POLICY(epsilon_greedy),
                                         POLICY(rlsvi),
                                         POLICY(custom),
                                     }}};
  return policy_list;
}

std::vector<EnvironmentKind> list_environments() {
  return append_group("Episodic MDPs", {
                                           ENVIRONMENT(riverswim),
                                           ENVIRONMENT(chain),
                                           ENVIRONMENT(deep_sea),
                                           ENVIRONMENT(random_mdp),
                                           ENVIRONMENT(tables),
                                       });
}

}  // namespace mdp

Family declare_mdp_family() {
  return {.name = "mdp",
          .environments = mdp::list_environments(),
          .policies = mdp::get_policies().get_kinds(),
          .nanoseconds_per_cost_unit = 60,
          .symbols = {{"n", "the horizon"},
                      {"N", "the number of earlier visits to a state-action pair"},
                      {R"(\hat P)", "the estimate of the transitions"},
                      {R"(\tilde P)", "a random sample of the transitions"}},
          .frame_describers = {describe_type<mdp::MdpFrame>},
          .describe_properties = describe_type<mdp::MdpProperties>};
}

}  // namespace regretlab
