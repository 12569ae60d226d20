#include "core/families/structured/players.hpp"
#include "core/families/structured/policy.hpp"

namespace regretlab::structured {
namespace {

// SP-k without the gaps. Each candidate for the best arm has its own AdaHedge over the arms.
class GameTrackingLearner {
 public:
  static constexpr std::array abilities{bandit::Ability::round_term};

  GameTrackingLearner(std::shared_ptr<Structure> structure, double optimism, Ties ties)
      : history_(std::move(structure), ties),
        optimism_(optimism),
        learners_(history_.get_arm_count(), AdaHedge(history_.get_arm_count())),
        tracker_(history_.get_arm_count()) {}

  double compute_round_term(double round) const { return optimism_ * std::log(round); }

  int choose(double exploration_level, PolicyRng& rng) {
    if (history_.has_unobserved_arms()) return history_.choose_unobserved_arm(rng);
    Structure& structure = history_.structure();
    const RewardFamily& reward_family = structure.reward_family();
    structure.project(history_.get_sample(), projection_);
    const int leader = history_.argmax([this](int arm) { return projection_[arm]; }, rng);
    AdaHedge& learner = learners_[leader];
    const int arm = tracker_.choose_arm(learner.weights(), history_.ties(), rng);

    losses_ = learner.weights();
    reward_family.scale_by_precision(losses_);
    structure.find_best_response({history_.means(), losses_}, leader, alternative_);
    for (int k = 0; k < history_.get_arm_count(); ++k) {
      const double mean = history_.means()[k];
      const double radius = exploration_level / history_.weights()[k];
      // The divergence is convex, so it is largest at an end of the interval.
      losses_[k] = -std::max(reward_family.compute_information(
                                 k, reward_family.get_lower_bound(mean, radius), alternative_[k]),
                             reward_family.compute_information(
                                 k, reward_family.get_upper_bound(mean, radius), alternative_[k]));
      // Rounding to single precision makes arms in symmetric positions tie exactly.
      losses_[k] = static_cast<float>(std::max(losses_[k], -1e6));
    }
    learner.learn(losses_);
    return history_.record_exploration(
        arm, "it is furthest below the proportions that the game has chosen");
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { history_.add_reward(arm, reward); }
  bandit::BeliefSnapshot inspect() const { return history_.inspect_averages(); }

 private:
  LearnerHistory history_;
  double optimism_;
  std::vector<AdaHedge> learners_;
  AllocationTracker tracker_;
  Vector projection_;
  Vector alternative_;
  Vector losses_;
};

struct GameTracking : PolicyDefaults {
  double optimism;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "game-tracking",
         .title = "Game tracking",
         .summary =
             "Finds the best arm under any structure. AdaHedge chooses the proportions of pulls, "
             "the oracle answers with an alternative λ, and the formula gives each arm's gain.",
         .source = "Degenne, Koolen and Ménard (2019)",
         .formulas = {{.tex = R"(\max\{d(z, \lambda_a) : T_a\, d(\hat\mu_a, z) \le c \ln t\})"}}},
        {bind_field(optimism,
                    declare_number("optimism", "Optimism c", 1.0, {0, 100}, {0, 2},
                                   "Scales the exploration level of each confidence interval.")),
         bind_field(ties, make_ties_parameter())}};
  }

  static PolicyCost estimate_cost(const Problem& /*problem*/) {
    return {.relative_cost = 0.5, .seeks_best_arm = true};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(GameTrackingLearner(problem.structure, optimism, ties));
  }
};

}  // namespace

PolicyKind declare_game_tracking_policy() { return Policies::make_registration<GameTracking>(); }

}  // namespace regretlab::structured
