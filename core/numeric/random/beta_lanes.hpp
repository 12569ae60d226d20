#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "core/numeric/random/rng_lanes.hpp"
#include "core/numeric/simd/lanes.hpp"

namespace regretlab {

// Samples Beta distributions, four at a time. A sample is X/(X + Y) for gamma variates X and Y, and
// is returned as the odds X/Y, which have the same order and retain their precision near 0 and 1.
// Shapes below 1 need logarithms: ln X = ln Gamma(shape + 1) - Exponential/shape.
class BetaLanes {
 public:
  // If `has_small_shapes`, shapes may be below 1 and draw_odds() returns log-odds.
  BetaLanes(int size, bool has_small_shapes)
      : has_small_shapes_(has_small_shapes), ratio_(size, 1), x_(size), y_(size) {}

  void set_shapes(int item_index, double alpha, double beta) {
    ratio_[item_index] = x_.set_shape(item_index, alpha, has_small_shapes_) /
                         y_.set_shape(item_index, beta, has_small_shapes_);
  }

  [[gnu::always_inline]] Floats draw_odds(int first_item, PolicyRng& rng) {
    if (remaining_noise_count_ == 0) [[unlikely]] {
      refill_noise(rng.lanes);
    }
    const auto& [normal_x, normal_y, u] = noise_[--remaining_noise_count_];
    const Floats step_x = normal_x * x_.scale.load(first_item);
    const Floats step_y = normal_y * y_.scale.load(first_item);
    const Floats root_x = 1.0F + step_x;
    const Floats root_y = 1.0F + step_y;
    const Floats root = root_x / root_y;
    Floats odds = ratio_.load(first_item) * root * (root * root);

    // One uniform variate accepts or rejects both proposals.
    const Floats penalty_x = normal_x * step_x;
    const Floats penalty_y = normal_y * step_y;
    const Floats squeeze_limit =
        gamma_squeeze * u * xsimd::min(xsimd::min(root_x, root_y), Floats(1));
    const auto squeeze_failures = squeeze_limit <= penalty_x * penalty_x + penalty_y * penalty_y;
    if (xsimd::any(squeeze_failures)) [[unlikely]] {
      odds = resample_rejected(first_item, squeeze_failures.mask(), {step_x, step_y, u, odds}, rng);
    }
    if (!has_small_shapes_) return odds;

    const Floats log_offset_x = rng.lanes.exponential() * x_.inverse_shape.load(first_item);
    const Floats log_offset_y = rng.lanes.exponential() * y_.inverse_shape.load(first_item);
    return positive_log(odds) - log_offset_x + log_offset_y;
  }

  // Converts the odds or log-odds `draw` to a value in [0, 1].
  double to_unit_interval(float draw) const {
    return 1 / (1 + (has_small_shapes_ ? std::exp(-double{draw}) : 1 / double{draw}));
  }

 private:
  // Marsaglia and Tsang's constants for one of the two gamma variates.
  struct GammaConstants {
    FloatColumn scale;  // 1/sqrt(9d); 0 in the padding, which then always passes the squeeze.
    FloatColumn inverse_shape;  // 1/shape for shapes below 1, otherwise 0.

    explicit GammaConstants(int size) : scale(size), inverse_shape(size) {}

    // Returns d = shape - 1/3.
    float set_shape(int item_index, double shape, bool has_small_shapes) {
      if (has_small_shapes) {
        inverse_shape[item_index] = shape < 1 ? static_cast<float>(1 / shape) : 0;
        if (shape < 1) shape += 1;
      }
      const auto d = static_cast<float>(shape - 1.0 / 3);
      scale[item_index] = 1 / std::sqrt(9 * d);
      return d;
    }

    double get_d(int item_index) const { return 1 / (9.0 * scale[item_index] * scale[item_index]); }
  };

  struct Proposals {
    Floats step_x, step_y, u, odds;
  };

  // Applies the exact acceptance test to the lanes in `squeeze_failures`, and resamples those that
  // it rejects.
  Floats resample_rejected(int first_item, std::uint64_t squeeze_failures,
                           const Proposals& proposals, Rng& rng) const;

  // Generated in bulk, in short loops whose iterations the processor can overlap.
  struct Noise {
    Floats normal_x, normal_y, u;
  };
  void refill_noise(RngLanes& rng);

  std::array<Noise, 12> noise_{};
  int remaining_noise_count_ = 0;
  bool has_small_shapes_;
  FloatColumn ratio_;
  GammaConstants x_;
  GammaConstants y_;
};

}  // namespace regretlab
