#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class ExploreThenCommitLearner {
 public:
  ExploreThenCommitLearner(int arm_count, double pulls_per_arm, Ties ties)
      : remaining_reward_count_(arm_count * pulls_per_arm), ties_(ties), statistics_(arm_count) {}

  int choose(double /*round*/, PolicyRng& rng) {
    const auto arm_count = static_cast<int>(statistics_.size());
    if (remaining_reward_count_ > 0) {
      arm_ = arm_ < 0 ? break_tie(arm_count, ties_, rng) : (arm_ + 1) % arm_count;
    } else if (!is_committed_) {
      Argmax leaders;
      for (int arm = 0; arm < arm_count; ++arm) leaders.add_candidate(arm, statistics_[arm].mean());
      arm_ = leaders.pick_item(ties_, rng);
      is_committed_ = true;
    }
    return arm_;
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) {
    statistics_[arm].add_reward(reward);
    remaining_reward_count_ -= 1;
  }

  BeliefSnapshot inspect() const {
    return inspect_averages(statistics_, is_committed_
                                             ? "its average was the highest when exploring ended"
                                             : "it is next in turn");
  }

 private:
  double remaining_reward_count_;  // Counts rewards, not pulls, since feedback may be delayed.
  Ties ties_;
  int arm_ = -1;
  bool is_committed_ = false;
  std::vector<ArmStatistics> statistics_;
};

// Plays round-robin, starting at an arm that the tie rule selects, until it has `m` rewards from
// each arm. Then always plays the arm with the best average.
struct ExploreThenCommit : PolicyDefaults {
  Auto m;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "explore-then-commit",
         .title = "Explore then commit",
         .summary = "Tries every arm m times, then plays the arm with the best average in all "
                    "remaining rounds.",
         .source = "Lattimore and Szepesvári, Bandit Algorithms (2020)",
         .formulas =
             {{.tex = R"(\operatorname{argmax}_a\ \hat\mu_a \text{ after } mk \text{ rounds})"}}},
        {bind_field(m,
                    declare_integer(
                        "m", "Pulls of each arm m", Automatic{"(n/k)^(2/3), rounded up"},
                        {1, limits::max_horizon}, {1, 1000},
                        "The number of times that each arm is pulled before the policy commits.")),
         bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) {
    m.set_default(std::ceil(std::pow(problem.horizon / problem.arm_count, 2.0 / 3) - 1e-9));
  }

  std::vector<Bound> compute_bounds(const GroundTruth& ground_truth) const {
    const auto gap = ground_truth.compute_gap_sum();
    if (!gap || ground_truth.arm_count != 2 || !ground_truth.is_gaussian() ||
        ground_truth.reward_family.precisions || ties == Ties::first)
      return {};
    const double pull_count = m;
    const double error_probability =
        Gaussian{.mean = *gap, .variance = 2 * ground_truth.variance() / pull_count}.cdf(0);
    return {{.label = "exact regret",
             .assumptions =
                 "For two Gaussian arms it is gap × (m + (t − 2m) Φ(−gap √(m/(2σ²)))), once "
                 "t reaches 2m.",
             .side = Bound::Side::exact,
             .evaluate = [gap = *gap, pull_count, error_probability](double t) {
               return gap * (std::min(t / 2, pull_count) +
                             std::max(0.0, t - 2 * pull_count) * error_probability);
             }}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(ExploreThenCommitLearner(problem.arm_count, m, ties));
  }
};

}  // namespace

PolicyKind declare_explore_then_commit_policy() {
  return Policies::make_registration<ExploreThenCommit>();
}

}  // namespace regretlab::finite
