#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/bandit/model/arm_statistics.hpp"
#include "core/bandit/model/problem.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// Per-arm statistics over a sliding window of the latest rounds, or discounted by a factor each
// round. Rewards must arrive in round order, but may be delayed.
class NonstationaryStatistics {
 public:
  static NonstationaryStatistics make_windowed(const Problem& problem, double window_length);
  static NonstationaryStatistics make_discounted(const Problem& problem, double discount_factor);
  static double estimate_window_bytes(const Problem& problem, double window_length);

  // Evicts or discounts old pulls at the start of `round`. A window appends the arms of evicted
  // pulls to `evicted_arms`.
  void begin_round(double round, std::vector<int>* evicted_arms = nullptr);
  void learn(int arm, double reward, std::vector<int>* evicted_arms = nullptr);

  bool is_window() const { return window_length_ > 0; }
  double discount_factor() const { return discount_factor_; }

  const ArmStatistics& operator[](int arm) const { return statistics_[arm]; }

  // Returns min(t, W) for a window, and the sum of all discounted pull counts for a discount.
  double get_effective_round_count() const;

 private:
  struct Pull {
    int arm;
    double reward;
  };

  NonstationaryStatistics(int arm_count, std::int64_t window_length, double discount_factor);
  void evict_before(std::int64_t round, std::vector<int>* evicted_arms);

  std::vector<ArmStatistics> statistics_;
  std::int64_t window_length_;  // 0 for a discount.
  // Ring buffer, allocated at the first reward so that unused copies of a learner do not hold it.
  std::vector<Pull> pulls_;
  double discount_factor_;
  std::int64_t round_ = 1;
  std::int64_t delivered_count_ = 0;
  std::int64_t oldest_round_ = 1;
};

Parameter make_window_parameter();
double compute_default_window(const Problem& problem);

Parameter make_discount_parameter();
double compute_default_discount(const Problem& problem);

}  // namespace regretlab::finite
