#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class RoundRobinLearner {
 public:
  RoundRobinLearner(int arm_count, Ties ties)
      : round_robin_(arm_count, ties), statistics_(arm_count) {}

  int choose(double /*round*/, Rng& rng) { return round_robin_.choose_next_arm(rng); }
  void learn(int arm, double reward, Rng& /*rng*/) { statistics_[arm].add_reward(reward); }
  BeliefSnapshot inspect() const { return inspect_averages(statistics_, "it is next in turn"); }

 private:
  ActiveArmSet round_robin_;
  std::vector<ArmStatistics> statistics_;
};

struct RoundRobin : PolicyDefaults {
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "round-robin",
             .title = "Round-robin",
             .summary = "Plays the arms in turn, so that all have equal pulls.",
             .formulas = {{.tex = R"(\operatorname{argmin}_a\ T_a)"}}},
            {bind_field(ties, make_ties_parameter())}};
  }

  static PolicyCost estimate_cost(const Problem& /*problem*/) {
    return {.relative_cost = 0.3, .seeks_best_arm = true};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(RoundRobinLearner(problem.arm_count, ties));
  }
};

}  // namespace

PolicyKind declare_round_robin_policy() { return Policies::make_registration<RoundRobin>(); }

}  // namespace regretlab::finite
