#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/bandit/learners/active_arm_set.hpp"
#include "core/bandit/stopping/threshold.hpp"

namespace regretlab::bandit {

// The operations of a structure that the stopping rule needs.
struct Oracle {
  // Writes the maximum-likelihood means within the structure to `projected_means`.
  std::function<void(VectorView means, VectorView weights, Vector& projected_means)> project_means;
  // Writes the maximum-likelihood means in which `arm` is not the best to `alternative`, and
  // returns their weighted divergence.
  std::function<double(VectorView means, VectorView weights, int arm, Vector& alternative)>
      find_alternative;
};

// Z_b = T_j d(m_j, p) + T_b d(m_b, p), for leader j and challenger b, where p is their pooled mean;
// 0 unless m_j > m_b.
double compute_pair_evidence(const RewardFamily& reward_family,
                             std::span<const ArmStatistics> statistics, int leader, int challenger);

// One run's recommendation, and the generalised likelihood ratio test of it (Garivier and
// Kaufmann, 2016): stop once no alternative with another best arm is plausible.
class StoppingRule {
 public:
  struct Config {
    RewardFamily reward_family;
    Threshold threshold;
    std::optional<Oracle> oracle;
  };

  // The test of the leader against one challenger; or, under a structure, against all of them.
  struct GlrTestResult {
    int leader = 0;
    int challenger = -1;
    double evidence = 0;
    Threshold::Level level{};

    double get_margin() const { return evidence - level.current; }
  };

  StoppingRule(int arm_count, std::shared_ptr<const Config> config)
      : config_(std::move(config)), statistics_(arm_count) {}

  void add_reward(int arm, double reward) {
    statistics_[arm].add_reward(reward);
    reward_count_ += 1;
  }

  const Config& config() const { return *config_; }
  const std::vector<ArmStatistics>& statistics() const { return statistics_; }
  double reward_count() const { return reward_count_; }

  // Returns the arm with the best average, among `active_arms` if it is not null; under a
  // structure, the best arm of the maximum-likelihood means.
  int recommend(const ActiveArmSet* active_arms, Rng& rng) const;

  // Returns the test with the smallest margin. The run may stop if that margin is positive.
  GlrTestResult find_weakest_test() const;
  GlrTestResult test_pair(int leader, int challenger) const;

  // Under a structure, after find_weakest_test(): the maximum-likelihood means, and the most likely
  // alternative.
  const Vector& projected_means() const { return projected_means_; }
  const Vector& alternative_means() const { return alternative_means_; }

 private:
  void project_means(const Oracle& oracle) const;

  std::shared_ptr<const Config> config_;
  std::vector<ArmStatistics> statistics_;
  double reward_count_ = 0;
  mutable Vector means_, weights_, projected_means_, alternative_means_;
};

}  // namespace regretlab::bandit
