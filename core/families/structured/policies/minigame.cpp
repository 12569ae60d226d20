#include "core/families/structured/minigame.hpp"
#include "core/families/structured/frame.hpp"
#include "core/families/structured/lower_bound.hpp"
#include "core/families/structured/policy.hpp"

namespace regretlab::structured {
namespace {

// Knows the means, and plays one step of the minigame per round. Tracks the game's pull proportions
// until their evidence reaches ln n, and then plays the best arm.
class NoiseFreeLearner {
 public:
  NoiseFreeLearner(const std::shared_ptr<Structure>& structure, const Vector& means, double epsilon,
                   Player learning_player, double horizon)
      : history_(structure, Ties::random),
        game_(structure, means, epsilon, learning_player),
        tracker_(structure->arm_count()),
        threshold_(std::log(horizon)),
        shared_state_(std::make_shared<SharedState>(means, epsilon)) {}

  int choose(double round, PolicyRng& rng) {
    const bool has_enough_evidence = step_count_ > 0 && game_.evidence() >= threshold_;
    // The game continues until round `min_displayed_steps`, so that the watch view shows its bounds
    // converge.
    if (!has_enough_evidence || round <= min_displayed_steps) play_step();
    if (has_enough_evidence)
      return history_.record_exploitation(find_best_arm(shared_state_->means),
                                          "the game's allocation has enough evidence");
    return history_.record_exploration(tracker_.choose_arm(game_.proportions(), Ties::random, rng),
                                       "it is furthest below its target proportion");
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { history_.add_reward(arm, reward); }

  bandit::BeliefSnapshot inspect() const {
    bandit::BeliefSnapshot snapshot = history_.inspect();

    Vector average_proportions = game_.total_proportions();
    scale_vector(average_proportions, 1 / step_count_);
    GameTrace trace = trace_;
    if (trace.steps.back() < step_count_) append_trace_point(trace);
    MinigameFrame::Details details{shared_state_->means, game_.proportions(), average_proportions,
                                   game_.alternative(),  trace.steps,         trace.lower_bounds,
                                   trace.upper_bounds};
    // Needs many more oracle calls than a step, so it is computed only for at most 12 arms.
    if (history_.get_arm_count() <= 12 && !shared_state_->allocation) {
      shared_state_->allocation =
          compute_optimal_allocation(history_.structure(), shared_state_->means,
                                     {.gap_floor = shared_state_->epsilon, .tolerance = 1e-5});
    }
    if (shared_state_->allocation) details.value = shared_state_->allocation->constant;
    details.regret_shares = game_.compute_regret_fractions(game_.proportions());
    details.average_regret_shares = game_.compute_regret_fractions(average_proportions);
    if (details.value && game_.learning_player() == Player::k) {
      details.regrets = trace.regrets;
      details.first_terms = trace.evidence;
      scale_vector(details.first_terms, *details.value);
      details.bounds = details.first_terms;
      add_scaled(details.bounds, *details.value, trace.learner_regrets);
    }
    snapshot.write_frame = make_frame_writer<MinigameFrame>(details);
    return snapshot;
  }

 private:
  static constexpr double min_displayed_steps = 2000;

  struct SharedState {
    Vector means;
    double epsilon;
    std::optional<Allocation> allocation;
  };

  struct GameTrace {
    Vector steps;
    Vector lower_bounds;
    Vector upper_bounds;
    Vector regrets, evidence, learner_regrets;
  };

  void play_step() {
    game_.play_step();
    step_count_ += 1;
    if (trace_.steps.empty() || step_count_ >= 1.04 * trace_.steps.back())
      append_trace_point(trace_);
  }

  void append_trace_point(GameTrace& trace) const {
    const auto compute_regret_ratio = [this](double gain) {
      return game_.regret() / std::max(gain, 1e-100);
    };
    trace.steps.push_back(step_count_);
    trace.regrets.push_back(game_.regret());
    trace.evidence.push_back(game_.evidence());
    trace.learner_regrets.push_back(game_.get_learner_regret());
    trace.lower_bounds.push_back(compute_regret_ratio(game_.get_max_gain()));
    trace.upper_bounds.push_back(compute_regret_ratio(game_.evidence()));
  }

  LearnerHistory history_;
  Minigame game_;
  AllocationTracker tracker_;
  double threshold_;
  double step_count_ = 0;
  GameTrace trace_;
  std::shared_ptr<SharedState> shared_state_;
};

struct NoiseFreeMinigame : PolicyDefaults {
  Auto epsilon;
  Player learning_player;
  Vector means;

  PolicyDescriptor describe() {
    return {
        {.id = "minigame",
         .title = "Noise-free minigame",
         .summary =
             "Knows the true means, and plays the lower bound's game until its evidence reaches "
             "ln n. Watch it to see the game.",
         .source = "Koolen's talk, Matching Regret Lower Bounds in Structured Stochastic Bandits",
         .formulas =
             {{.tex =
                   R"(\frac{1}{V_\varepsilon} = \max_w \min_\lambda \frac{\sum_a w_a\, d(\mu_a, \lambda_a)}{\sum_a w_a \max(\Delta_a, \varepsilon)})"}}},
        {bind_field(epsilon, declare_number("epsilon", "Gap floor ε",
                                            Automatic{"0.1, or 0.1σ for unbounded rewards"},
                                            {.low = 1e-4, .high = 1e4}, {.low = 0.001, .high = 1},
                                            "Every gap is treated as at least this large, so that "
                                            "pulling the best arm also has a cost.")),
         bind_field(learning_player,
                    declare_choice("learner", "Who learns", {"k", "lambda"},
                                   "The player that learns: k chooses arms, and lambda chooses "
                                   "alternatives. The other player plays a best response."))}};
  }

  void resolve(const GroundTruth& truth) {
    if (!truth.means)
      throw InputError("kind", "`minigame` needs fixed means, since it is told them");
    means = *truth.means;
    if (has_tied_best(*truth.structure, means) || truth.structure->find_challenger(means, 0) < 0)
      throw InputError("kind", "`minigame` needs one best arm, and at least one worse");
    epsilon.set_default(0.1 * truth.get_reward_scale());
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(
        NoiseFreeLearner(problem.structure, means, epsilon, learning_player, problem.horizon));
  }
};

}  // namespace

PolicyKind declare_minigame_policy() { return Policies::make_registration<NoiseFreeMinigame>(); }

}  // namespace regretlab::structured
