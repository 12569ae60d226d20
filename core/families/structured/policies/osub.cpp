#include "core/families/structured/environments/unimodal.hpp"
#include "core/families/structured/policy.hpp"

namespace regretlab::structured {
namespace {

// OSUB: plays the leader in every third round that it leads; otherwise runs KL-UCB on the leader
// and its neighbours.
class OsubLearner {
 public:
  OsubLearner(std::shared_ptr<Structure> structure, double c, Ties ties)
      : history_(std::move(structure), ties), c_(c), leader_counts_(history_.get_arm_count()) {}

  int choose(double /*round*/, PolicyRng& rng) {
    if (history_.has_unobserved_arms()) return history_.choose_unobserved_arm(rng);
    const int leader = history_.find_leader(rng);
    const int leader_count = ++leader_counts_[leader];
    if (leader_count % 3 == 1)
      return history_.record_exploitation(leader, "it leads, and this is the leader's turn");
    return history_.choose_highest_index(
        std::log(leader_count) + c_ * log_log(leader_count),
        [leader](int arm) { return std::abs(arm - leader) <= 1; },
        "it has the highest index of the leader and its neighbours", rng);
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { history_.add_reward(arm, reward); }
  bandit::BeliefSnapshot inspect() const { return history_.inspect(); }

 private:
  LearnerHistory history_;
  double c_;
  std::vector<int> leader_counts_;
};

struct Osub : PolicyDefaults {
  double c;
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "osub",
             .title = "OSUB (unimodal)",
             .summary =
                 "Plays the leader in every third round that it leads, and otherwise KL-UCB on it "
                 "and its neighbours. In the formula, l is the number of rounds in which that arm "
                 "has been the leader.",
             .source = "Combes and Proutiere (2014)",
             .formulas = {{.tex = R"(\max\{q : T_a\, d(\hat\mu_a, q) \le \ln l + c \ln\ln l\})"}},
             .structure = UnimodalStructure::id},
            {bind_field(c, make_log_log_parameter(3)), bind_field(ties, make_ties_parameter())}};
  }

  static void resolve(const Problem& problem) { problem.require_structure<UnimodalStructure>(); }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.relative_cost = 0.3 / problem.arm_count};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(OsubLearner(problem.structure, c, ties));
  }
};

}  // namespace

PolicyKind declare_osub_policy() { return Policies::make_registration<Osub>(); }

}  // namespace regretlab::structured
