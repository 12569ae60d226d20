#include "core/families/structured/environments/lipschitz.hpp"
#include "core/families/structured/policy.hpp"
#include "core/numeric/optimisation/root.hpp"

namespace regretlab::structured {
namespace {

// An arm's index is the largest q for which raising its mean to q, and its neighbours' means as far
// as the Lipschitz condition requires, costs at most ln t + c ln ln t.
class CklUcbLearner {
 public:
  CklUcbLearner(std::shared_ptr<Structure> structure, const LipschitzStructure& lipschitz, double c,
                Ties ties)
      : history_(std::move(structure), ties), lipschitz_(&lipschitz), c_(c) {}

  int choose(double round, PolicyRng& rng) {
    if (history_.has_unobserved_arms()) return history_.choose_unobserved_arm(rng);
    const Vector& pulls = history_.pulls();
    if (std::ranges::min(pulls) < log_log(round)) {
      return history_.record_exploration(history_.argmax([&](int k) { return -pulls[k]; }, rng),
                                         "it has had too few pulls");
    }
    const double exploration_level = std::log(round) + c_ * log_log(round);
    const int leader = history_.find_leader(rng);
    const auto compute_excess = [&](double q) {
      return compute_raise_cost(leader, q) - exploration_level;
    };
    const double leader_index = find_root(std::cref(compute_excess), history_.means()[leader],
                                          history_.compute_index(leader, exploration_level));
    // Another arm's index exceeds the leader's if and only if raising that arm to `leader_index`
    // costs less than `exploration_level`.
    const auto compute_priority = [&](int k) {
      if (k == leader) return std::numeric_limits<double>::lowest();
      return compute_raise_cost(k, leader_index) < exploration_level && !is_max_mean(leader_index)
                 ? -pulls[k]
                 : -std::numeric_limits<double>::infinity();
    };
    const int arm = history_.argmax(std::cref(compute_priority), rng);
    if (arm == leader)
      return history_.record_exploitation(arm, "it leads, and has the highest index");
    return history_.record_exploration(
        arm, "it is the least pulled arm whose index exceeds the leader's");
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { history_.add_reward(arm, reward); }
  bandit::BeliefSnapshot inspect() const { return history_.inspect(); }

 private:
  bool is_max_mean(double q) const { return lipschitz_->reward_family().is_bounded() && q >= 1; }

  double compute_raise_cost(int arm, double q) const {
    double sum = 0;
    for (int k = 0; k < history_.get_arm_count(); ++k) {
      const double min_mean = q - lipschitz_->get_max_difference(k, arm);
      if (min_mean > history_.means()[k])
        sum += history_.weights()[k] *
               lipschitz_->reward_family().compute_divergence(history_.means()[k], min_mean);
    }
    return std::min(sum, 1e100);
  }

  LearnerHistory history_;
  const LipschitzStructure* lipschitz_;
  double c_;
};

struct CklUcb : PolicyDefaults {
  Auto c;
  Ties ties;

  PolicyDescriptor describe() {
    Parameter weight_parameter = make_log_log_parameter(0);
    weight_parameter.help = "The weight of the ln ln term. The paper's experiments use 0.";
    weight_parameter.optional_auto_meaning = "3k + 1, which its proofs need";
    return {{.id = "ckl-ucb",
             .title = "CKL-UCB (Lipschitz)",
             .summary = "KL-UCB whose index also counts the evidence from nearby arms: the index "
                        "is the largest q "
                        "that satisfies the formula.",
             .source = "Magureanu, Combes and Proutiere (2014)",
             .formulas = {{.tex = R"(\textstyle\sum_b T_b\, d_+(\hat\mu_b, q - L |x_a - x_b|))"},
                          {.tex = R"(\le \ln t + c \ln\ln t)"}},
             .structure = LipschitzStructure::id},
            {bind_field(c, weight_parameter), bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) {
    problem.require_structure<LipschitzStructure>();
    c.set_default(3 * problem.arm_count + 1);
  }

  static PolicyCost estimate_cost(const Problem& /*problem*/) { return {.relative_cost = 0.15}; }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(
        CklUcbLearner(problem.structure, problem.require_structure<LipschitzStructure>(), c, ties));
  }
};

}  // namespace

PolicyKind declare_ckl_ucb_policy() { return Policies::make_registration<CklUcb>(); }

}  // namespace regretlab::structured
