#include <vector>

#include "core/families/control/frame.hpp"
#include "core/families/control/policy.hpp"
#include "core/families/control/properties.hpp"

namespace regretlab {

namespace control {

const Policies& get_policies() {
  static const Policies policy_list{{"",
                                     {
                                         POLICY(lq_thompson),
                                         POLICY(certainty_equivalence),
                                     }}};
  return policy_list;
}

std::vector<EnvironmentKind> list_environments() {
  return append_group("Features and control", {ENVIRONMENT(linear_quadratic)});
}

}  // namespace control

Family declare_control_family() {
  return {.name = "control",
          .environments = control::list_environments(),
          .policies = control::get_policies().get_kinds(),
          .nanoseconds_per_cost_unit = 15,
          .symbols = {{"t", "the round"}},
          .frame_describers = {describe_type<control::ControlFrame>},
          .describe_properties = describe_type<control::ControlProperties>};
}

}  // namespace regretlab
