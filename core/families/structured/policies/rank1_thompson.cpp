#include "core/bandit/model/posteriors.hpp"
#include "core/families/structured/environments/rank_one.hpp"
#include "core/families/structured/policy.hpp"

namespace regretlab::structured {
namespace {

// Plays the leader in every second round that it leads; otherwise runs Thompson sampling on the
// leader's row and column.
class RankOneThompsonLearner {
 public:
  RankOneThompsonLearner(std::shared_ptr<Structure> structure, const RankOneStructure& grid,
                         Ties ties)
      : history_(std::move(structure), ties),
        grid_(&grid),
        leader_counts_(history_.get_arm_count()) {}

  int choose(double /*round*/, PolicyRng& rng) {
    if (history_.has_unobserved_arms()) return history_.choose_unobserved_arm(rng);
    const int leader = history_.find_leader(rng);
    if (++leader_counts_[leader] % 2 == 0)
      return history_.record_exploitation(leader, "it leads, and this is the leader's turn");
    const auto draw_score = [&](int arm) {
      return grid_->have_same_row_or_column(arm, leader)
                 ? bandit::draw_sample(
                       grid_->reward_family().get_posterior(arm, history_.get_statistics(arm)), rng)
                 : -std::numeric_limits<double>::infinity();
    };
    const int arm = history_.argmax(std::cref(draw_score), rng);
    constexpr std::string_view reason = "it has the highest draw in the leader's row and column";
    return arm == leader ? history_.record_exploitation(arm, reason)
                         : history_.record_exploration(arm, reason);
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { history_.add_reward(arm, reward); }
  bandit::BeliefSnapshot inspect() const { return history_.inspect(); }

 private:
  LearnerHistory history_;
  const RankOneStructure* grid_;
  std::vector<int> leader_counts_;
};

struct RankOneThompson : PolicyDefaults {
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "rank1-thompson",
         .title = "Unimodal Thompson (rank one)",
         .summary = "Plays the leader in every second round that it leads, and otherwise Thompson "
                    "sampling on its row and column.",
         .source = "Trinh, Kaufmann, Vernade and Combes (2020)",
         .formulas = {{.tex = R"(\operatorname{argmax}_{a \sim \text{leader}}\ \theta_a)"}},
         .structure = RankOneStructure::id},
        {bind_field(ties, make_ties_parameter())}};
  }

  static void resolve(const Problem& problem) { problem.require_structure<RankOneStructure>(); }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.relative_cost = 0.3 / problem.arm_count};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(RankOneThompsonLearner(
        problem.structure, problem.require_structure<RankOneStructure>(), ties));
  }
};

}  // namespace

PolicyKind declare_rank1_thompson_policy() {
  return Policies::make_registration<RankOneThompson>();
}

}  // namespace regretlab::structured
