#include "core/families/finite/algorithms/epsilon_greedy.hpp"

#include <memory>
#include <utility>

#include "core/catalogue/follower.hpp"
#include "core/numeric/argmax/simd_argmax.hpp"

namespace regretlab::finite {
namespace {

class GreedyFollower final : public Follower {
 public:
  GreedyFollower(ValueEstimates estimates, ExplorationSchedule exploration)
      : estimates_(std::move(estimates)), exploration_(exploration) {}

  std::optional<Decision> decide(double round, VectorView /*round_input*/, double /*tolerance*/,
                                 Rng& /*rng*/) override {
    const int arm_count = estimates_.get_arm_count();
    if (!estimates_.unobserved_arms().empty())
      return decide_unobserved(arm_count,
                               [this](int arm) { return !estimates_.has_estimate(arm); });
    const double epsilon = exploration_.get_probability(round);
    // Uniform play has no leader, so each arm's probability can be tested.
    if (epsilon >= 1) return Decision{.probabilities = Vector(arm_count, 1.0 / arm_count)};
    Decision decision{
        .exploration_probability = epsilon, .scores = Vector(arm_count), .score_name = "estimate"};
    for (int arm = 0; arm < arm_count; ++arm) decision.scores[arm] = estimates_.values()[arm];
    decision.add_leaders(decision.scores);
    return decision;
  }

  void learn(int arm, double reward, VectorView /*observation*/) override {
    estimates_.learn(arm, reward);
  }

 private:
  ValueEstimates estimates_;
  ExplorationSchedule exploration_;
};

class GreedyLearner {
 public:
  static constexpr std::array abilities{Ability::round_term, Ability::decision_test};

  GreedyLearner(ValueEstimates estimates, ExplorationSchedule exploration, Ties ties)
      : exploration_(exploration),
        ties_(ties),
        estimates_(std::move(estimates)),
        scores_(estimates_.get_arm_count()) {}

  double compute_round_term(double round) const { return exploration_.get_probability(round); }

  int choose(double epsilon, PolicyRng& rng) {
    if (!estimates_.unobserved_arms().empty())
      return estimates_.unobserved_arms().choose_arm(ties_, rng);
    is_exploring_ = epsilon > 0 && rng.uniform() < epsilon;
    if (is_exploring_) return rng.uniform_int(estimates_.get_arm_count());
    return scores_.argmax([&](int first_arm) { return estimates_.values().load(first_arm); }, ties_,
                          rng);
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { estimates_.learn(arm, reward); }

  BeliefSnapshot inspect() const {
    BeliefSnapshot snapshot{.beliefs = estimates_.get_beliefs(),
                            .score_name = "estimate",
                            .reason = UnobservedArms::reason};
    if (!estimates_.unobserved_arms().empty()) return snapshot;
    snapshot.reason =
        is_exploring_ ? "this round explores at random" : "its estimate was the highest";
    for (int arm = 0; arm < estimates_.get_arm_count(); ++arm)
      snapshot.scores.push_back(estimates_.values()[arm]);
    return snapshot;
  }

  std::unique_ptr<Follower> create_follower() const {
    return std::make_unique<GreedyFollower>(estimates_, exploration_);
  }

 private:
  ExplorationSchedule exploration_;
  Ties ties_;
  bool is_exploring_ = false;
  ValueEstimates estimates_;
  SimdArgmax scores_;
};

}  // namespace

std::unique_ptr<LearnerBatch> make_greedy_learners(ValueEstimates estimates,
                                                   ExplorationSchedule exploration, Ties ties) {
  return make_learner_batch(GreedyLearner(std::move(estimates), exploration, ties));
}

}  // namespace regretlab::finite
