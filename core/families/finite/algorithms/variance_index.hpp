#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/bandit/learners/arm_scorer.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// The sum of an arm's squared deviations from its average, by Welford's update. For rewards of 0 or
// 1 it is T p(1 - p), so that equal counts tie exactly.
struct SquaredDeviations {
  double mean = 0;
  double sum_of_squares = 0;
  bool is_binary = true;

  // `statistics` must already include `reward`.
  void add(double reward, const ArmStatistics& statistics) {
    const double previous_mean = statistics.pull_count > 1 ? mean : reward;
    mean = statistics.mean();
    sum_of_squares += std::max(0.0, (reward - previous_mean) * (reward - mean));
    is_binary = is_binary && (reward == 0 || reward == 1);
    if (is_binary) sum_of_squares = statistics.sum * (1 - mean);
  }
};

// Pulls every arm once, then plays the highest average + width(v, 1/T, ln t), where v is the mean
// squared deviation from the average.
template <class Width>
class VarianceIndex {
 public:
  static constexpr std::array abilities{Ability::round_term};

  VarianceIndex(int arm_count, Width width, Ties ties)
      : width_(width), statistics_(arm_count), arms_(arm_count), scorer_(arm_count, ties) {}

  static double compute_round_term(double round) { return std::log(round); }

  int choose(double log_t, Rng& rng) {
    log_t_ = log_t;
    return scorer_.choose_arm(
        statistics_.unobserved, [this](int arm) { return compute_index(arm); }, rng);
  }

  void learn(int arm, double reward, Rng& /*rng*/) {
    statistics_.add_reward(arm, reward);
    arms_[arm].add(reward, statistics_[arm]);
    arms_[arm].inverse_count = 1 / statistics_[arm].pull_count;
  }

  BeliefSnapshot inspect() const {
    return scorer_.inspect({}, [this](int arm) {
      return make_symmetric_interval(statistics_[arm], compute_index(arm));
    });
  }

 private:
  struct Arm : SquaredDeviations {
    double inverse_count = 0;
  };

  double compute_index(int arm_index) const {
    const Arm& arm = arms_[arm_index];
    return arm.mean + width_(arm.sum_of_squares * arm.inverse_count, arm.inverse_count, log_t_);
  }

  Width width_;
  double log_t_ = 0;
  ArmObservations statistics_;
  std::vector<Arm> arms_;
  ArmScorer scorer_;
};

}  // namespace regretlab::finite
