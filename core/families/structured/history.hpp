#pragma once

#include <cmath>
#include <memory>
#include <numbers>
#include <string_view>

#include "core/bandit/learners/unobserved_arms.hpp"
#include "core/bandit/model/arm_statistics.hpp"
#include "core/bandit/model/belief_snapshot.hpp"
#include "core/families/structured/structure.hpp"

namespace regretlab::structured {

// State common to all structured learners: each arm's reward statistics, and the reason for the
// latest choice.
class LearnerHistory {
 public:
  LearnerHistory(std::shared_ptr<Structure> structure, Ties ties);

  Structure& structure() const { return *structure_; }
  int get_arm_count() const { return structure_->arm_count(); }
  Ties ties() const { return ties_; }
  const Vector& means() const { return means_; }
  const Vector& pulls() const { return pulls_; }
  const bandit::ArmStatistics& get_statistics(int arm) const { return statistics_[arm]; }
  const Vector& weights() const { return weights_; }
  WeightedSample get_sample() const { return {means_, weights_}; }

  void add_reward(int arm, double reward);
  // Replaces the statistics of `arm`, which may cover any number of new rewards.
  void set_statistics(int arm, const bandit::ArmStatistics& statistics);
  void reset_statistics() { *this = LearnerHistory(structure_, ties_); }

  bool has_unobserved_arms() const { return !unobserved_arms_.empty(); }
  int choose_unobserved_arm(Rng& rng) {
    return record_exploration(unobserved_arms_.choose_arm(ties_, rng),
                              bandit::UnobservedArms::reason);
  }

  // Each records `reason` and returns `arm`.
  int record_exploration(int arm, std::string_view reason) {
    return record_choice(arm, reason, true);
  }
  int record_exploitation(int arm, std::string_view reason) {
    return record_choice(arm, reason, false);
  }

  // Returns the arm with the highest score. An arm whose score is minus infinity is excluded.
  int argmax(const std::function<double(int arm)>& compute_score, Rng& rng);
  int find_leader(Rng& rng) {
    return argmax([this](int arm) { return means_[arm]; }, rng);
  }

  // The KL-UCB index at `exploration_level`; infinite for an arm with no reward.
  double compute_index(int arm, double exploration_level) const;
  // Chooses the arm with the highest index among those that satisfy `is_allowed`.
  int choose_highest_index(double exploration_level, const std::function<bool(int arm)>& is_allowed,
                           std::string_view reason, Rng& rng);

  bandit::BeliefSnapshot inspect_averages() const;
  // Returns the averages, with the evidence that the maximum-likelihood best arm is the best.
  bandit::BeliefSnapshot inspect(std::optional<double> threshold = {}) const;

 private:
  int record_choice(int arm, std::string_view reason, bool is_exploration);

  std::shared_ptr<Structure> structure_;
  Ties ties_;
  bandit::UnobservedArms unobserved_arms_;
  std::vector<bandit::ArmStatistics> statistics_;
  Vector means_;
  Vector pulls_;
  Vector weights_;
  Argmax argmax_;
  std::string_view reason_;
  bool is_exploration_ = true;
};

// The log-likelihood ratio between the maximum-likelihood means in the structure, and the
// maximum-likelihood means with a different best arm. This is max A - min A, where A_i is the
// oracle's value for arm i: for every arm except the best arm of `projection`, A_i is the cost of
// `projection`.
struct Evidence {
  Vector projection;
  Vector alternative;
  int leader = 0;
  double projection_cost = 0;  // The cost of `projection`.
  double log_likelihood_ratio = 0;

  // fit_projection() sets `projection` and `leader`. find_alternative() then sets the leader's
  // minimum-cost `alternative`, and `log_likelihood_ratio`.
  void fit_projection(Structure& structure, WeightedSample sample);
  void find_alternative(Structure& structure, WeightedSample sample);
  bool has_alternative() const {
    return !alternative.empty() && std::isfinite(log_likelihood_ratio);
  }
};

// Returns max(0, ln ln x).
inline double log_log(double x) { return x > std::numbers::e ? std::log(std::log(x)) : 0; }

}  // namespace regretlab::structured
