#include "core/families/mdp/policy.hpp"

namespace regretlab::mdp {
namespace {

// Plans in the empirical MDP. An unvisited pair has a uniform next-state distribution.
class EmpiricalPlanner final : public Agent {
 public:
  EmpiricalPlanner(int action_count, double epsilon, Ties ties)
      : Agent(ties), action_count_(action_count), epsilon_(epsilon) {}

  bool is_greedy() const override { return epsilon_ == 0; }

  int act(int step, int state, PolicyRng& rng, ActionValues& q) override {
    if (rng.uniform() < epsilon_) return rng.uniform_int(action_count_);
    return Agent::act(step, state, rng, q);
  }

  void back_up(const Experience& experience, IndexRange step_range, PolicyRng& /*rng*/,
               ActionValues& q) override {
    q.back_up_steps(step_range, [&](int /*step*/, VectorView next_values) {
      double sum = 0;
      for (const double value : next_values) sum += value;
      return [&, next_values,
              average_value = sum / static_cast<double>(next_values.size())](int pair_index) {
        const double visit_count = experience.counts.get_total(pair_index);
        return experience.estimate_reward(pair_index) +
               (visit_count > 0
                    ? experience.counts.compute_weighted_sum(pair_index, next_values) / visit_count
                    : average_value);
      };
    });
  }

  PlanningKind get_planning_kind() const override { return PlanningKind::estimated; }
  std::unique_ptr<Agent> clone() const override {
    return std::make_unique<EmpiricalPlanner>(*this);
  }

 private:
  int action_count_;
  double epsilon_;
};

struct EpsilonGreedy : PolicyDefaults {
  double epsilon;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "epsilon-greedy",
         .title = "ε-greedy planner",
         .summary = "Plans in the empirical MDP, and with probability ε takes a random action.",
         .formulas = {{R"(Q = r + \hat P V)"},
                      {R"(\text{or, with probability } \varepsilon \text{, at random})"}}},
        {bind_field(epsilon,
                    declare_number("epsilon", "Exploration ε", 0.1, {0, 1}, {0, 1},
                                   "The probability, at each step, of a uniformly random action.")),
         bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<Agent> make(const Problem& problem) const {
    return std::make_unique<EmpiricalPlanner>(problem.action_count, epsilon, ties);
  }
};

}  // namespace

PolicyKind declare_epsilon_greedy_policy() { return Policies::make_registration<EpsilonGreedy>(); }

}  // namespace regretlab::mdp
