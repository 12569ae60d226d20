#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/families/finite/algorithms/gittins_index.hpp"
#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

// An index decreases with the remaining rounds, so an earlier value is an upper bound until the arm
// is played. The index for fewer rounds, which is much cheaper, is a lower bound. Only the arms
// that could lead are solved.
class LazyGittins {
 public:
  LazyGittins(const Problem& problem, const PriorSettings& priors)
      : horizon_(problem.horizon),
        ties_(priors.ties),
        posteriors_(problem.arm_count, priors),
        upper_bounds_(problem.arm_count, 1) {}

  int choose(double round, PolicyRng& rng) {
    remaining_rounds_ = static_cast<int>(horizon_ - round) + 1;
    const int successful_arm = std::exchange(successful_arm_, -1);
    return chosen_arm_ = successful_arm >= 0 ? successful_arm : find_leader(rng);
  }

  void learn(int arm, double reward, PolicyRng& rng) {
    posteriors_.learn(arm, reward, rng);
    upper_bounds_[arm] = 1;
    // A success increases an index, even with one round fewer remaining. Any other feedback may
    // change the leader.
    successful_arm_ = arm == std::exchange(chosen_arm_, -1) && reward == 1 ? arm : -1;
  }

  BeliefSnapshot inspect() const {
    return inspect_arms(
        posteriors_.get_arm_count(), false, {}, posteriors_.get_beliefs(),
        [this](int arm) { return compute_gittins_index(posteriors_[arm], remaining_rounds_); });
  }

 private:
  int find_leader(PolicyRng& rng) {
    const auto candidate_arm =
        static_cast<int>(std::ranges::max_element(upper_bounds_) - upper_bounds_.begin());
    double threshold = 0;
    for (int arm = 0; arm < posteriors_.get_arm_count(); ++arm)
      threshold = arm == candidate_arm ? threshold : std::max(threshold, upper_bounds_[arm]);
    if (posteriors_[candidate_arm].mean() > threshold) return candidate_arm;
    for (int round_count = 4; round_count < remaining_rounds_; round_count *= 4) {
      if (compute_gittins_index(posteriors_[candidate_arm], round_count) > threshold)
        return candidate_arm;
    }
    const auto solve_index = [&](int arm) {
      upper_bounds_[arm] = compute_gittins_index(posteriors_[arm], remaining_rounds_);
      leaders_.add_candidate(arm, upper_bounds_[arm]);
    };
    leaders_.clear();
    solve_index(candidate_arm);
    for (int arm = 0; arm < posteriors_.get_arm_count(); ++arm) {
      if (arm != candidate_arm && upper_bounds_[arm] >= leaders_.best_score()) solve_index(arm);
    }
    return leaders_.pick_item(ties_, rng);
  }

  double horizon_;
  Ties ties_;
  int remaining_rounds_ = 1;
  int chosen_arm_ = -1, successful_arm_ = -1;
  Posteriors<BetaModel> posteriors_;
  std::vector<double> upper_bounds_;
  Argmax leaders_;
};

}  // namespace

std::unique_ptr<LearnerBatch> make_lazy_gittins_kernel(const Problem& problem,
                                                       const PriorSettings& priors) {
  return make_learner_batch(LazyGittins(problem, priors));
}

}  // namespace regretlab::finite
