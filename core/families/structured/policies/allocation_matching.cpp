#include "core/bandit/learners/index.hpp"
#include "core/families/structured/environments/linear.hpp"
#include "core/families/structured/lower_bound.hpp"

namespace regretlab::structured {
namespace {

// Warms up on a barycentric spanner, fixes its estimate, and pulls each arm according to that
// estimate's optimal allocation. If the estimate later drifts, it discards its data and runs
// KL-UCB.
class AllocationMatchingLearner {
 public:
  AllocationMatchingLearner(std::shared_ptr<Structure> structure, LinearStructure& linear_structure,
                            double horizon, double c, Ties ties)
      : history_(std::move(structure), ties),
        linear_structure_(&linear_structure),
        horizon_(std::max(horizon, 3.0)),
        c_(c),
        spanner_(linear_structure.find_barycentric_spanner()) {}

  int choose(double /*round*/, PolicyRng& rng) {
    if (phase_ == Phase::warm_up) {
      const double warm_up_pulls = std::ceil(std::sqrt(std::log(horizon_)));
      const auto get_pulls = [this](int arm) { return history_.pulls()[arm]; };
      const auto least_pulled_arm = std::ranges::min_element(spanner_, {}, get_pulls);
      if (least_pulled_arm != spanner_.end() && get_pulls(*least_pulled_arm) < warm_up_pulls)
        return history_.record_exploration(*least_pulled_arm,
                                           "it belongs to the warm-up's spanner");
      start_matching();
    }
    if (phase_ == Phase::matching && has_drifted()) start_recovery();
    if (phase_ == Phase::recovery) {
      return history_.choose_highest_index(
          bandit::compute_inflated_exploration(++recovery_round_count_), [](int) { return true; },
          "the estimate failed, and it has the highest index", rng);
    }
    do {
      cursor_arm_ = (cursor_arm_ + 1) % history_.get_arm_count();
    } while (history_.pulls()[cursor_arm_] >= target_pulls_[cursor_arm_]);
    if (std::isinf(target_pulls_[cursor_arm_]))
      return history_.record_exploitation(cursor_arm_, "it was the best after the warm-up");
    return history_.record_exploration(cursor_arm_, "it has not yet had its allocation");
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { history_.add_reward(arm, reward); }
  bandit::BeliefSnapshot inspect() const { return history_.inspect(); }

 private:
  enum class Phase : std::uint8_t { warm_up, matching, recovery };

  // F(x) = 2 (1 + 1/ln n) ln x + c d ln(d ln n).
  double compute_exploration_level(double x) const {
    const double log_horizon = std::log(horizon_);
    const double dimension = std::max(linear_structure_->get_rank(), 1);
    return 2 * (1 + 1 / log_horizon) * std::log(x) +
           c_ * dimension * std::log(dimension * log_horizon);
  }

  void start_matching() {
    linear_structure_->project(history_.get_sample(), warm_up_estimate_);
    const auto allocation =
        compute_optimal_allocation(*linear_structure_, warm_up_estimate_, {.tolerance = 1e-3});
    if (!allocation) {
      start_recovery();
      return;
    }
    target_pulls_ = allocation->pulls;
    scale_vector(target_pulls_, compute_exploration_level(horizon_) / 2);
    drift_radius_ = std::sqrt(linear_structure_->reward_family().variance *
                              compute_exploration_level(std::log(horizon_)) *
                              linear_structure_->compute_max_squared_width(history_.weights()));
    phase_ = Phase::matching;
  }

  bool has_drifted() {
    linear_structure_->project(history_.get_sample(), drift_);
    add_scaled(drift_, -1, warm_up_estimate_);
    return max_abs(drift_) > 2 * drift_radius_;
  }

  void start_recovery() {
    history_.reset_statistics();
    phase_ = Phase::recovery;
  }

  LearnerHistory history_;
  LinearStructure* linear_structure_;
  double horizon_;
  double c_;
  std::vector<int> spanner_;
  Phase phase_ = Phase::warm_up;
  Vector warm_up_estimate_;
  Vector drift_;
  Vector target_pulls_;
  double drift_radius_ = 0;
  int cursor_arm_ = 0;
  double recovery_round_count_ = 0;
};

struct AllocationMatching : PolicyDefaults {
  double c;
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "allocation-matching",
             .title = "Allocation matching (linear)",
             .summary = "Warms up, then pulls each arm as often as the lower bound requires at "
                        "that first estimate. If the "
                        "estimate drifts, it starts again with KL-UCB.",
             .source = "Lattimore and Szepesvári (2017)",
             .formulas = {{.tex = R"(\text{cycle while } T_a < c_a F(n) / 2)"},
                          {.tex = R"(F(x) = 2 (1 + \tfrac{1}{\ln n}) \ln x + c\, d \ln(d \ln n))"}},
             .structure = LinearStructure::id},
            {bind_field(c, make_log_log_parameter(1)), bind_field(ties, make_ties_parameter())}};
  }

  static void resolve(const Problem& problem) { problem.require_structure<LinearStructure>(); }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.relative_cost = 0.3 / problem.arm_count};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(AllocationMatchingLearner(
        problem.structure, problem.require_structure<LinearStructure>(), problem.horizon, c, ties));
  }
};

}  // namespace

PolicyKind declare_allocation_matching_policy() {
  return Policies::make_registration<AllocationMatching>();
}

}  // namespace regretlab::structured
