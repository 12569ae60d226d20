#include <vector>

#include "core/families/online/frame.hpp"
#include "core/families/online/policy.hpp"

namespace regretlab {

namespace online {

const Policies& get_policies() {
  static const Policies policy_list{{"", {POLICY(mirror_descent)}}};
  return policy_list;
}

std::vector<EnvironmentKind> list_environments() {
  return append_group("Features and control", {ENVIRONMENT(linear_losses)});
}

}  // namespace online

Family declare_online_family() {
  return {.name = "online",
          .environments = online::list_environments(),
          .policies = online::get_policies().get_kinds(),
          .nanoseconds_per_cost_unit = 15,
          .symbols = {{"y_t", "the round's loss vector"},
                      {R"(\eta)", "the learning rate"},
                      {"D_F", "the Bregman divergence of the potential F"}},
          .frame_describers = {describe_type<online::OnlineFrame>}};
}

}  // namespace regretlab
