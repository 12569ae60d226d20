#pragma once

// Components shared by the noise-free game and the SP policies.
#include <limits>
#include <vector>

#include "core/families/structured/ada_hedge.hpp"
#include "core/families/structured/structure.hpp"
#include "core/numeric/argmax/argmax.hpp"

namespace regretlab::structured {

// The player that runs AdaHedge: the arm player (k) or the alternative player (lambda). The other
// player best-responds.
enum class Player : std::uint8_t { k, lambda };

// Converts regret fractions p to pull proportions w, where w is proportional to p / gap.
inline void compute_pull_proportions(VectorView regret_fractions, VectorView gaps,
                                     Vector& proportions) {
  proportions.resize(gaps.size());
  double sum = 0;
  for (std::size_t k = 0; k < gaps.size(); ++k)
    sum += proportions[k] = regret_fractions[k] / gaps[k];
  scale_vector(proportions, 1 / sum);
}

// Converts proportions to pulls, by choosing the arm whose pull count is furthest below its
// cumulative proportion.
class AllocationTracker {
 public:
  explicit AllocationTracker(int arm_count) : surpluses_(arm_count) {}

  int choose_arm(VectorView proportions, Ties ties, Rng& rng) {
    add_scaled(surpluses_, -1, proportions);
    argmax_.clear();
    for (int k = 0; k < std::ssize(surpluses_); ++k) argmax_.add_candidate(k, -surpluses_[k]);
    const int arm = argmax_.pick_item(ties, rng);
    surpluses_[arm] += 1;
    return arm;
  }

  // Each arm's pull count minus its cumulative proportion; always between -ln K and 1.
  const Vector& surpluses() const { return surpluses_; }

 private:
  Vector surpluses_;
  Argmax argmax_;
};

// AdaHedge over the oracle's alternatives to one arm.
class AlternativeLearner {
 public:
  void collect_alternatives(Structure& structure, WeightedSample sample, int arm) {
    std::size_t alternative_count = 0;
    structure.visit_alternatives(sample, arm, [this, &alternative_count](VectorView alternative) {
      if (alternative_count == alternatives_.size()) alternatives_.emplace_back();
      alternatives_[alternative_count++].assign(alternative.begin(), alternative.end());
      return std::numeric_limits<double>::infinity();
    });
    if (hedge.weights().empty()) hedge = AdaHedge(static_cast<int>(alternative_count));
  }

  // The expected divergence of arm k from `mean`, under AdaHedge's weights.
  double compute_expected_divergence(const RewardFamily& reward_family, int k, double mean) const {
    double sum = 0;
    // Consecutive alternatives usually have the same mean for arm k, so the last divergence is
    // reused.
    double previous_mean = mean;
    double information = reward_family.compute_information(k, mean, previous_mean);
    for (std::size_t index = 0; index < alternatives_.size(); ++index) {
      const double weight = hedge.weights()[index];
      // The weights sum to 1, so a weight below 2^-60 is lost to rounding.
      if (weight < 0x1p-60) continue;
      if (alternatives_[index][k] != previous_mean)
        information =
            reward_family.compute_information(k, mean, previous_mean = alternatives_[index][k]);
      sum += weight * information;
    }
    return sum;
  }

  // Each alternative's Structure::compute_cost(), capped at 1e100.
  const Vector& compute_costs(const RewardFamily& reward_family, WeightedSample sample) {
    values_.assign(alternatives_.size(), 0);
    for (std::size_t k = 0; k < sample.means.size(); ++k) {
      double previous_mean = sample.means[k];
      double cost = 0;
      for (std::size_t index = 0; index < alternatives_.size(); ++index) {
        if (alternatives_[index][k] != previous_mean)
          cost = sample.weights[k] * reward_family.compute_divergence(
                                         sample.means[k], previous_mean = alternatives_[index][k]);
        values_[index] += cost;
      }
    }
    for (double& value : values_) value = std::min(value, 1e100);
    return values_;
  }

  // Returns `evaluate_alternative` applied to each alternative.
  const Vector& map_alternatives(auto evaluate_alternative) {
    values_.resize(alternatives_.size());
    std::ranges::transform(alternatives_, values_.begin(), evaluate_alternative);
    return values_;
  }

  // An alternative's loss is the evidence that one pull of arm k gives against it.
  void learn(const RewardFamily& reward_family, int k, double mean) {
    hedge.learn(map_alternatives([&](const Vector& alternative) {
      return reward_family.compute_information(k, mean, alternative[k]);
    }));
  }

  const Vector& get_max_weight_alternative() const {
    return alternatives_[find_best_arm(hedge.weights())];
  }

  AdaHedge hedge;

 private:
  std::vector<Vector> alternatives_;
  Vector values_;
};

}  // namespace regretlab::structured
