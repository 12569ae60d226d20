#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "core/numeric/random/sum_tree.hpp"
#include "core/numeric/simd/lanes.hpp"

namespace regretlab::bandit {

inline double find_minimum(const std::vector<double>& values) {
  const double* const data = values.data();
  Doubles lane_minimums(values.back());
  for (std::size_t index = 0; index + 1 < values.size(); index += 2)
    lane_minimums = xsimd::min(lane_minimums, Doubles::load_unaligned(data + index));
  return xsimd::reduce_min(lane_minimums);
}

// P(a) is proportional to exp(-x(a)), where x = eta (L - min L) for the cumulative losses L.
// These are the weights of the negentropy potential. `eta` is fixed, and a loss may also decrease.
// kernels/simplex_weights.hpp specifies the interface.
class ExponentialWeights {
 public:
  explicit ExponentialWeights(int arm_count) : weights_(arm_count) {
    weights_.fill_weights([](int) { return 1; });
  }

  [[gnu::noinline]] void reset(const std::vector<double>& losses, double eta) {
    loss_offset_ = find_minimum(losses);
    weights_.fill_weights([&](int arm) { return std::exp(eta * (loss_offset_ - losses[arm])); });
  }

  void update_arm(const std::vector<double>& losses, double eta, int arm) {
    weights_.set_weight(arm, std::exp(eta * (loss_offset_ - losses[arm])));
    if (weights_.total() < 1e-10 || weights_.total() > 1e100) reset(losses, eta);
  }

  static bool refine(const std::vector<double>& /*losses*/, double /*eta*/) { return true; }
  double get_probability(int arm) const { return weights_[arm] / weights_.total(); }

  std::pair<int, double> draw(Rng& rng) const {
    const int arm = weights_.draw_index(rng);
    return {arm, get_probability(arm)};
  }

 private:
  SumTree weights_;
  double loss_offset_ = 0;
};

}  // namespace regretlab::bandit
