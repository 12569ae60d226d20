#pragma once

#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab {

// x ln(x/y) + d for y = x + d, by the series of divergence.cpp where the two terms cancel.
inline Floats compute_deviance(Floats x, Floats d) {
  const Floats y = x + d;
  const Floats v = d / (x + y);
  const Floats u = v * v;
  const Floats series = 2.0F / 3 + u * (2.0F / 5 + u * (2.0F / 7 + u * (2.0F / 9)));
  return xsimd::select(u < 0.04F, v * (d - x * u * series), x * positive_log(x / y) + d);
}

struct IndexBracket {
  Floats low, high;
};

// Bounds on kl_upper(p, max_divergence) - p, for positive `max_divergence`. `complement` is 1 - p.
//
// The index is concave in `max_divergence`, with slope v(q)/(q - p). So one evaluation of kl at a
// close estimate gives a tangent above the index and a line below it, whose errors are quadratic in
// the estimate's error.
[[gnu::always_inline]] inline IndexBracket bracket_kl_upper(Floats p, Floats complement,
                                                            Floats max_divergence) {
  constexpr float margin = 0x1p-16F;  // Covers the single-precision rounding error.
  const Floats max_distance = complement;
  p = xsimd::max(p, Floats(0x1p-90F));
  complement = xsimd::max(complement, Floats(0x1p-40F));
  // The better of kl_upper()'s two initial estimates, clamped below 1.
  const Floats quadratic_term = 1.0F + 8.0F / 9 * max_divergence;
  const Floats half_linear_term = 2.0F / 3 * max_divergence * (complement - p);
  const Floats constant_term = 2.0F * max_divergence * p * complement;
  const Floats sum =
      xsimd::abs(half_linear_term) +
      xsimd::sqrt(half_linear_term * half_linear_term + quadratic_term * constant_term);
  const Floats jensen_estimate =
      xsimd::select(complement > p, sum / quadratic_term, constant_term / sum);
  // The min handles a p that has rounded to 1.
  const Floats log_p = xsimd::min(positive_log(p), -complement);
  const Floats decay = xsimd::max((p * log_p - max_divergence) / complement, Floats(-13));
  const Floats near_one_fraction = 1.0F - moderate_exp(xsimd::min(decay, Floats(-0x1p-7F)));
  const Floats estimate = xsimd::min(jensen_estimate, complement * near_one_fraction);

  const Floats divergence = compute_deviance(p, estimate) + compute_deviance(complement, -estimate);
  const auto extrapolate_bound = [&](Floats slope_offset) {
    const Floats distance_to_one = xsimd::max(complement - slope_offset, Floats(0));
    return estimate +
           (max_divergence - divergence) * (p + slope_offset) * distance_to_one / slope_offset;
  };
  const Floats high = xsimd::min(extrapolate_bound(estimate), complement);
  const Floats chord = estimate * xsimd::min(max_divergence / divergence, Floats(1));
  const Floats low =
      xsimd::max(chord, extrapolate_bound(xsimd::select(max_divergence < divergence, chord, high)));
  return {xsimd::min(low, max_distance) * (1 - margin), high * (1 + margin)};
}

}  // namespace regretlab
