#include <string_view>

#include "core/families/linear/frame.hpp"
#include "core/families/linear/policy.hpp"

namespace regretlab {

namespace linear {

const Policies& get_policies() {
  static const Policies policy_list{{"",
                                     {
                                         POLICY(linear_thompson),
                                         POLICY(linucb),
                                         POLICY(ids),
                                         POLICY(phased_elimination),
                                         POLICY(exp2),
                                         POLICY(greedy),
                                         POLICY(epsilon_greedy),
                                         POLICY(custom),
                                     }}};
  return policy_list;
}

const Policies& get_logistic_policies() {
  static const Policies policy_list{{"",
                                     {
                                         POLICY(logistic_thompson),
                                         POLICY(logistic_ucb),
                                         POLICY(custom),
                                     }}};
  return policy_list;
}

const Policies& get_spectral_policies() {
  static const Policies policy_list{{"",
                                     {
                                         POLICY(spectral_thompson),
                                         POLICY(spectral_ucb),
                                         POLICY(custom),
                                     }}};
  return policy_list;
}

Family make_family(std::string_view name, const EnvironmentKind& environment,
                   const Policies& policy_list) {
  return {.name = name,
          .environments = append_group("Features and control", {environment}),
          .policies = policy_list.get_kinds(),
          .symbols = {{"t", "the round"},
                      {R"(\hat\theta)", "the estimate of θ"},
                      {R"(\tilde\theta)", "a random sample of θ"}}};
}

Family make_linear_family() {
  Family family = make_family("linear", ENVIRONMENT(linear), get_policies());
  family.symbols.push_back({"V", "the regularised sum of the past features' outer products"});
  family.nanoseconds_per_cost_unit = 50;
  family.frame_describers = {describe_type<LinearFrame>, describe_type<GraphFrame>,
                             describe_type<DesignFrame>};
  return family;
}

Family make_logistic_family() {
  return make_family("logistic", ENVIRONMENT(logistic), get_logistic_policies());
}

Family make_spectral_family() {
  Family family = make_family("spectral", ENVIRONMENT(graph), get_spectral_policies());
  family.nanoseconds_per_cost_unit = 15;
  return family;
}

}  // namespace linear

Family declare_linear_family() { return linear::make_linear_family(); }
Family declare_logistic_family() { return linear::make_logistic_family(); }
Family declare_spectral_family() { return linear::make_spectral_family(); }

}  // namespace regretlab
