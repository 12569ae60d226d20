#include <numbers>

#include "core/bandit/learners/index.hpp"
#include "core/families/structured/environments/categorised.hpp"
#include "core/families/structured/policy.hpp"
#include "core/numeric/optimisation/root.hpp"

namespace regretlab::structured {
namespace {

// Pulls every arm of the groups that may still be the best, in sweeps. While only one group is
// active, runs KL-UCB within it.
class CatSeLearner {
 public:
  CatSeLearner(std::shared_ptr<Structure> structure, const CategorisedStructure& categorised,
               Ties ties)
      : history_(std::move(structure), ties),
        group_arms_(categorised.count_groups()),
        categorised_(&categorised) {
    for (int arm = 0; arm < history_.get_arm_count(); ++arm)
      group_arms_[categorised.get_group(arm)].push_back(arm);
  }

  int choose(double round, PolicyRng& rng) {
    if (history_.has_unobserved_arms()) return history_.choose_unobserved_arm(rng);
    if (sweep_queue_.empty()) {
      update_active_groups(round);
      if (active_groups_.size() == 1) {
        return history_.choose_highest_index(
            bandit::compute_inflated_exploration(round),
            [this](int arm) { return categorised_->get_group(arm) == active_groups_.front(); },
            "it has the highest index in the one group that is left", rng);
      }
      for (const int group_index : active_groups_)
        sweep_queue_.insert(sweep_queue_.end(), group_arms_[group_index].begin(),
                            group_arms_[group_index].end());
    }
    const int arm = sweep_queue_.front();
    sweep_queue_.erase(sweep_queue_.begin());
    return history_.record_exploration(arm, "its group may still be the top one");
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { history_.add_reward(arm, reward); }
  bandit::BeliefSnapshot inspect() const { return history_.inspect(); }

 private:
  // With `sign` 1, the upper confidence bound on the group's worst arm; with -1, the lower
  // confidence bound on its best arm. Solves sum of max(0, sign (z - m))^2 = rho^2 for z.
  double compute_group_bound(int group_index, double sign, double round) const {
    const auto& member_arms = group_arms_[group_index];
    double sweep_count = std::numeric_limits<double>::infinity();
    double min_signed_mean = sweep_count;
    for (const int arm : member_arms) {
      sweep_count = std::min(sweep_count, history_.pulls()[arm]);
      min_signed_mean = std::min(min_signed_mean, sign * history_.means()[arm]);
    }
    const double exploration_level = static_cast<double>(member_arms.size()) * std::numbers::ln2 +
                                     std::log(static_cast<double>(group_arms_.size()) * round);
    const double radius =
        std::sqrt(2 * categorised_->reward_family().variance * exploration_level / sweep_count);
    const auto compute_excess = [&](double z) {
      double sum = 0;
      for (const int arm : member_arms) {
        const double shift = std::max(0.0, z - sign * history_.means()[arm]);
        sum += shift * shift;
      }
      return std::sqrt(sum) - radius;
    };
    return sign * find_root(std::cref(compute_excess), min_signed_mean, min_signed_mean + radius);
  }

  void update_active_groups(double round) {
    const auto group_count = static_cast<int>(group_arms_.size());
    lower_bounds_.resize(group_count);
    for (int group_index = 0; group_index < group_count; ++group_index)
      lower_bounds_[group_index] = compute_group_bound(group_index, -1, round);
    active_groups_.clear();
    for (int group_index = 0; group_index < group_count; ++group_index) {
      const double upper_bound = compute_group_bound(group_index, 1, round);
      bool is_dominated = false;
      for (int other_index = 0; other_index < group_count; ++other_index)
        is_dominated = is_dominated ||
                       (other_index != group_index && upper_bound < lower_bounds_[other_index]);
      if (!is_dominated) active_groups_.push_back(group_index);
    }
    if (!active_groups_.empty()) return;
    for (int group_index = 0; group_index < group_count; ++group_index)
      active_groups_.push_back(group_index);
  }

  LearnerHistory history_;
  std::vector<std::vector<int>> group_arms_;
  const CategorisedStructure* categorised_;
  Vector lower_bounds_;
  std::vector<int> active_groups_;
  std::vector<int> sweep_queue_;  // The arms that this sweep has yet to pull.
};

struct CatSe : PolicyDefaults {
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "cat-se",
             .title = "CatSE (categorised)",
             .summary = "Pulls every arm of the groups that may still be the best, judged by "
                        "confidence balls of radius ρ after p "
                        "sweeps, and runs KL-UCB in the last remaining group.",
             .source = "Jedor, Louëdec and Perchet (2019)",
             .formulas = {{.tex = R"(\rho^2 = 2 \sigma^2 (|C| \ln 2 + \ln(J t)) / p)"}},
             .structure = CategorisedStructure::id},
            {bind_field(ties, make_ties_parameter())}};
  }

  static void resolve(const Problem& problem) { problem.require_structure<CategorisedStructure>(); }

  static PolicyCost estimate_cost(const Problem& /*problem*/) { return {.relative_cost = 0.15}; }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(
        CatSeLearner(problem.structure, problem.require_structure<CategorisedStructure>(), ties));
  }
};

}  // namespace

PolicyKind declare_cat_se_policy() { return Policies::make_registration<CatSe>(); }

}  // namespace regretlab::structured
