#include <vector>

#include "core/families/semibandit/frame.hpp"
#include "core/families/semibandit/policy.hpp"
#include "core/families/semibandit/properties.hpp"

namespace regretlab {

namespace semibandit {

const Policies& get_policies() {
  static const Policies policy_list{{"",
                                     {
                                         POLICY(ftpl),
                                         POLICY(exponential_weights),
                                         POLICY(osmd),
                                         POLICY(exp2),
                                         POLICY(exp3),
                                         POLICY(comb_ucb),
                                         POLICY(comb_thompson),
                                         POLICY(epsilon_greedy),
                                         POLICY(custom),
                                     }}};
  return policy_list;
}

std::vector<EnvironmentKind> list_environments() {
  return append_group("Combinatorial actions", {
                                                   ENVIRONMENT(m_sets),
                                                   ENVIRONMENT(paths),
                                                   ENVIRONMENT(matchings),
                                                   ENVIRONMENT(spanning_trees),
                                               });
}

}  // namespace semibandit

Family declare_semibandit_family() {
  return {.name = "semibandit",
          .environments = semibandit::list_environments(),
          .policies = semibandit::get_policies().get_kinds(),
          .nanoseconds_per_cost_unit = 15,
          .symbols = {{"t", "the round"},
                      {"T_i", "a coordinate's plays so far"},
                      {R"(\hat\mu)", "a coordinate's average loss"},
                      {R"(\theta_i)", "a random sample of a coordinate's mean loss"},
                      {R"(\hat L)", "the estimated total loss"},
                      {R"(\eta)", "the learning rate"},
                      {R"(\xi)", "noise that is drawn independently in each round"}},
          .frame_describers = {describe_type<semibandit::SemibanditFrame>},
          .describe_properties = describe_type<semibandit::SemibanditProperties>};
}

}  // namespace regretlab
