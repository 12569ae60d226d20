#include <vector>

#include "core/bandit/model/frame.hpp"
#include "core/bandit/scenarios/properties.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab {

namespace finite {

const Policies& get_policies() {
  static const Policies policies{{"Sampling and optimism",
                                  {
                                      POLICY(thompson),
                                      POLICY(ucb),
                                      POLICY(ucb1),
                                      POLICY(moss),
                                      POLICY(kl_ucb),
                                      POLICY(kl_ucb_plus),
                                      POLICY(kl_ucb_star),
                                      POLICY(kl_ucb_plus_plus),
                                      POLICY(ucb_v),
                                      POLICY(ucb_tuned),
                                      POLICY(bayes_ucb),
                                      POLICY(imed),
                                      POLICY(ids),
                                      POLICY(perturbed_history),
                                      POLICY(unknown_variance_thompson),
                                  }},
                                 {"Finding the best arm",
                                  {
                                      POLICY(track_and_stop),
                                      POLICY(top_two),
                                      POLICY(kl_lucb),
                                      POLICY(successive_elimination),
                                      POLICY(sequential_halving),
                                      POLICY(successive_rejects),
                                      POLICY(round_robin),
                                      POLICY(ab_test),
                                  }},
                                 {"Planning ahead",
                                  {
                                      POLICY(bayes_optimal),
                                      POLICY(gittins),
                                      POLICY(minimax),
                                  }},
                                 {"Simple rules",
                                  {
                                      POLICY(greedy),
                                      POLICY(epsilon_greedy),
                                      POLICY(decaying_epsilon),
                                      POLICY(optimistic_greedy),
                                      POLICY(softmax),
                                      POLICY(gradient),
                                      POLICY(explore_then_commit),
                                      POLICY(uniform),
                                  }},
                                 {"For changing means",
                                  {
                                      POLICY(sliding_window_ucb),
                                      POLICY(discounted_ucb),
                                      POLICY(sliding_window_thompson),
                                      POLICY(discounted_thompson),
                                      POLICY(glr_kl_ucb),
                                  }},
                                 {"For adversaries",
                                  {
                                      POLICY(exp3),
                                      POLICY(exp3_ix),
                                      POLICY(tsallis_inf),
                                      POLICY(mirror_descent),
                                      POLICY(ftpl),
                                  }},
                                 {"Your own",
                                  {
                                      POLICY(scripted),
                                      POLICY(custom),
                                  }}};
  return policies;
}

std::vector<EnvironmentKind> make_environments() {
  const auto stochastic_environments =
      append_group("Random rewards", {
                                         ENVIRONMENT(bernoulli),
                                         ENVIRONMENT(gaussian),
                                         ENVIRONMENT(poisson),
                                         ENVIRONMENT(exponential),
                                         ENVIRONMENT(beta),
                                         ENVIRONMENT(outcomes),
                                         ENVIRONMENT(unbounded_outcomes),
                                     });
  auto kinds = append_group("Adversaries",
                            {
                                ENVIRONMENT(losses),
                                ENVIRONMENT(switching),
                                ENVIRONMENT(sinusoid),
                                ENVIRONMENT(beat_deterministic),
                            },
                            stochastic_environments);
  for (EnvironmentKind& kind : kinds) kind.traits.emplace_back("finite-armed");
  return kinds;
}

}  // namespace finite

Family declare_finite_family() {
  return {
      .name = "finite",
      .environments = finite::make_environments(),
      .policies = finite::get_policies().get_kinds(),
      .policy_list = &finite::get_policies(),
      .cross_family_group = "Each arm by its own rewards alone",
      .symbols = {{"t", "the round"},
                  {"n", "the horizon"},
                  {"k", "the number of arms"},
                  {"T_a", "the number of pulls of an arm so far"},
                  {R"(\hat\mu)", "an arm's average reward"},
                  {R"(\theta_a)", "a posterior sample of an arm's mean"},
                  {"P_a", "an arm's probability of being played"},
                  {R"(\hat L)", "the estimated total loss"},
                  {R"(\eta)", "the learning rate"},
                  {R"(\xi)", "noise that is redrawn in each round"}},
      .frame_describers = {describe_type<bandit::ArmsFrame>, describe_type<bandit::WeightsFrame>,
                           describe_type<bandit::MinimaxFrame>},
      .describe_properties = describe_type<bandit::BanditProperties>};
}

}  // namespace regretlab
