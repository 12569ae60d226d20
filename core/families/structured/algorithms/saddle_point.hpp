#pragma once

#include "core/bandit/learners/learners.hpp"
#include "core/families/structured/kernels/exploit_rule.hpp"
#include "core/families/structured/players.hpp"
#include "core/families/structured/policy.hpp"

namespace regretlab::structured {

// SP-k and SP-lambda: exploit if the evidence exceeds about ln t, and otherwise play one step of
// the lower bound's game on optimistic estimates. docs/structured.md lists the differences from the
// talk in `source`.
class SaddlePointLearner {
 public:
  static constexpr std::array abilities{bandit::Ability::round_term};

  static constexpr std::string_view source =
      "Degenne, Shao and Koolen (2020), from Koolen's talk, Matching Regret Lower Bounds in "
      "Structured Stochastic Bandits";

  // The weights that alternatives are scored by: all pulls so far, or only this step's proportions.
  enum class EvidenceBasis : std::uint8_t { pulls, steps };

  struct Settings : PolicyDefaults {
    Auto slack;
    double optimism;
    double gap_floor;
    double discount_factor;
    EvidenceBasis evidence_basis;
    Ties ties;
    // False for the test on the talk's slide, which omits "- min A".
    bool subtracts_projection_cost = true;

    // `metadata` holds the formula of the game's step.
    PolicyDescriptor describe_as(KindMetadata metadata);
    void resolve(const Problem& /*problem*/) { slack.set_default("by the other arms' pulls"); }
  };

  SaddlePointLearner(std::shared_ptr<Structure> structure, Player player, Settings settings);

  struct RoundLogarithms {
    RoundLogarithms(double round)
        : log_t(std::log(std::max(round - 1, 1.0))), log_log_t(log_log(round - 1)) {}
    double log_t, log_log_t;
  };

  static RoundLogarithms compute_round_term(double round) { return round; }
  int choose(RoundLogarithms logarithms, PolicyRng& rng);
  void learn(int arm, double reward, PolicyRng& rng);
  // For skip-ahead: learn_all() sets an arm's statistics at once, and get_skip_interval() returns
  // how long the latest choice stays valid.
  void learn_all(int arm, const bandit::ArmStatistics& statistics);
  bandit::SkipInterval get_skip_interval(int arm, double round) const;
  bandit::BeliefSnapshot inspect() const { return history_.inspect(threshold_); }

 private:
  // State of the game in which one arm is assumed to be the best.
  struct Game {
    double step_count = 0;
    // The divergence radius of an arm's interval, times that arm's pulls.
    double exploration_level;
    // Upper confidence bound of the game's own arm; reset when it changes.
    std::optional<double> cached_index;
    AdaHedge arm_learner;
    AlternativeLearner alternative_learner;
  };

  double compute_threshold(RoundLogarithms logarithms) const;
  double compute_exploration_level(double step_count) const;
  double compute_divergence_radius(int game_index, int arm) const {
    return games_[game_index].exploration_level / history_.weights()[arm];
  }
  void update_intervals();
  double compute_gap(int arm, double mean) const;
  double compute_optimistic_yield(
      int arm, const std::function<double(double mean)>& compute_divergence) const;
  int step_arm_learner(Game& game, Rng& rng);
  int step_alternative_learner(Game& game, Rng& rng);

  LearnerHistory history_;
  Player player_;
  Settings settings_;
  ExploitRule exploit_rule_;
  AllocationTracker tracker_;
  std::vector<Game> games_;
  double threshold_ = 0;
  bool is_exploiting_ = false;
  // The most pulled arm, and the logarithm of the other arms' average pull count.
  int most_pulled_arm_ = 0;
  double log_other_pulls_ = 0;

  // This step's assumed best arm (the game index), its gap floor, and each arm's confidence
  // interval.
  int candidate_arm_ = 0;
  double epsilon_ = 0;
  Vector lower_bounds_;
  Vector upper_bounds_;
  Vector gaps_;
  Vector proportions_;
  Vector scratch_;
  Vector alternative_;
};

// Creates a learner batch that can skip ahead over the exploitation rounds.
std::unique_ptr<LearnerBatch> make_skip_ahead_learners(const SaddlePointLearner& prototype,
                                                       const Problem& problem);

}  // namespace regretlab::structured
