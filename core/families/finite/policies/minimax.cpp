#include "core/bandit/model/frame.hpp"
#include "core/bandit/model/posteriors.hpp"
#include "core/families/finite/algorithms/minimax_game.hpp"
#include "core/families/finite/algorithms/planning_limits.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class MinimaxLearner {
 public:
  static constexpr std::array abilities{Ability::shared_setup};

  explicit MinimaxLearner(int horizon)
      : solve_game_(MinimaxGame::make_solver(horizon)), statistics_(2) {}

  bool run_partial_step() const { return solve_game_() != nullptr; }

  int choose(double /*round*/, Rng& rng) {
    while (game_ == nullptr) game_ = solve_game_();
    return rng.uniform() < get_first_arm_probability() ? 0 : 1;
  }

  void learn(int arm, double reward, Rng& rng) {
    statistics_[arm].add_reward(binarise_reward(reward, rng));
  }

  BeliefSnapshot inspect() const {
    BeliefSnapshot snapshot =
        inspect_averages(statistics_, "it was drawn as the minimax policy asks");
    snapshot.probabilities = {get_first_arm_probability(), 1 - get_first_arm_probability()};
    snapshot.write_frame = [game = game_](const ArmsRound& round, Json& frame) {
      write(MinimaxFrame{round, game->prior, game->lower, game->upper}, frame);
    };
    return snapshot;
  }

 private:
  double get_first_arm_probability() const {
    const auto get_state_index = [](const ArmStatistics& statistics) {
      return MinimaxGame::get_state_index(static_cast<int>(statistics.pull_count),
                                          static_cast<int>(statistics.sum));
    };
    return game_->probabilities(get_state_index(statistics_[0]), get_state_index(statistics_[1]));
  }

  std::function<const MinimaxGame*()> solve_game_;
  const MinimaxGame* game_ = nullptr;
  std::vector<ArmStatistics> statistics_;
};

struct Minimax : PolicyDefaults {
  static PolicyDescriptor describe() {
    return {
        {.id = "minimax",
         .title = "Minimax",
         .summary =
             "Has the least worst-case regret on two arms, for up to 30 rounds. It is a "
             "mixture of Bayes-optimal policies. Watch it to see the least favourable prior Q.",
         .source = "Sion (1958); Lattimore and Szepesvári, Bandit Algorithms (2020)",
         .formulas =
             {{.tex = R"(\min_\pi \max_\mu R_n = \max_Q \min_\pi \mathbb{E}_{\mu \sim Q} R_n)"}},
         .required_trait = bounded}};
  }

  static void resolve(const Problem& problem) {
    check_two_arm_problem("minimax", problem, MinimaxGame::max_horizon);
  }

  static std::unique_ptr<LearnerBatch> make(const Problem& problem) {
    return make_learner_batch(MinimaxLearner(static_cast<int>(problem.horizon)));
  }
};

}  // namespace

PolicyKind declare_minimax_policy() { return Policies::make_registration<Minimax>(); }

}  // namespace regretlab::finite
