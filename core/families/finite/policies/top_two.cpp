#include "core/bandit/model/posteriors.hpp"
#include "core/bandit/stopping/stopping_rule.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class TopTwoLearner {
 public:
  TopTwoLearner(const Problem& problem, double beta, bool samples_leader, Ties ties)
      : reward_family_(problem.reward_family),
        beta_(beta),
        samples_leader_(samples_leader),
        statistics_(problem.arm_count),
        scorer_(problem.arm_count, ties) {}

  int choose(double /*round*/, Rng& rng) {
    const auto get_leader_score = [&](int arm) {
      return samples_leader_ ? draw_sample(reward_family_.get_posterior(arm, statistics_[arm]), rng)
                             : statistics_[arm].mean();
    };
    const int leader = scorer_.choose_arm(statistics_.unobserved, get_leader_score, rng);
    reason_ = statistics_.unobserved.empty() ? "it is the leader" : UnobservedArms::reason;
    if (!statistics_.unobserved.empty() || statistics_.per_arm.size() == 1 || rng.uniform() < beta_)
      return leader;
    reason_ = "it is the challenger, with the least evidence against it";
    const auto get_challenger_score = [&](int arm) {
      if (arm == leader) return -infinite_score;
      return -compute_pair_evidence(reward_family_, statistics_.per_arm, leader, arm) -
             std::log(statistics_[arm].pull_count);
    };
    return scorer_.argmax(get_challenger_score, rng);
  }

  void learn(int arm, double reward, Rng& /*rng*/) { statistics_.add_reward(arm, reward); }
  BeliefSnapshot inspect() const { return inspect_averages(statistics_.per_arm, reason_); }

 private:
  RewardFamily reward_family_;
  double beta_;
  bool samples_leader_;
  ArmObservations statistics_;
  ArmScorer scorer_;
  std::string_view reason_;
};

struct TopTwo : PolicyDefaults {
  double beta;
  enum class Leader : std::uint8_t { average, thompson } leader;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "top-two",
         .title = "Top-two",
         .summary =
             "Plays the leader with probability β, and otherwise its closest challenger. Z is "
             "the evidence that the leader beats an arm.",
         .source = "Russo (2016); Jourdan, Degenne, Baudry, de Heide and Kaufmann (2022)",
         .formulas = {{.tex = R"(\text{challenger} = \operatorname{argmin}_a\ Z_a + \ln T_a)"}}},
        {bind_field(beta, declare_number("beta", "Leader probability β", 0.5, {0, 1}, {0, 1},
                                         "The probability of playing the leader.")),
         bind_field(leader, declare_choice("leader", "Leader", {"average", "thompson"},
                                           "Whether the leader is the arm with the best average, "
                                           "or with the best posterior sample under flat priors.")),
         bind_field(ties, make_ties_parameter())}};
  }

  static PolicyCost estimate_cost(const Problem& /*problem*/) {
    return {.relative_cost = 2, .seeks_best_arm = true};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(TopTwoLearner(problem, beta, leader == Leader::thompson, ties));
  }
};

}  // namespace

PolicyKind declare_top_two_policy() { return Policies::make_registration<TopTwo>(); }

}  // namespace regretlab::finite
