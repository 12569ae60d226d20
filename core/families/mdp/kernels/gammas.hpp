#pragma once

// Gamma draws in single precision, four at a time.
#include <array>
#include <span>

#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab::mdp {

// Replaces each entry of `shapes`, which must be at least 1, by a gamma variate of that shape. The
// size must be a multiple of four.
void draw_gammas(std::span<float> shapes, PolicyRng& rng);

// A pool of gamma variates of one shape, generated in batches before use.
class GammaPool {
 public:
  // Variates below about exp(-max_negative_log) are clamped to that value.
  static constexpr float max_negative_log = 75;

  explicit GammaPool(double shape);

  // The size of `draws` must be a multiple of four.
  void fill_draws(std::span<float> draws, PolicyRng& rng);

  // Returns an unused variate to the pool, unless the pool is full. No result may have depended on
  // `draw`.
  void recycle_draw(float draw) {
    if (available_count_ < 2 * batch_size) pool_[available_count_++] = draw;
  }

 private:
  static constexpr int batch_size = 256;

  void refill_pool(PolicyRng& rng);

  double shape_;
  double tail_rate_;  // -ln of the probability that a proposal is not from the tail.
  std::array<float, 2 * batch_size> pool_{};
  int available_count_ = 0;
};

}  // namespace regretlab::mdp
