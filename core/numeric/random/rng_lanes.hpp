#pragma once

#include <array>
#include <numbers>
#include <span>
#include <utility>

#include "core/numeric/random/rng.hpp"
#include "core/numeric/simd/lanes.hpp"

namespace regretlab {

// ln x for positive, normal floats. With x = m 2^e and s = (m - 1)/(m + 1),
// ln m = 2 (s + s^3/3 + s^5/5 + ...). Skipping special values makes it twice xsimd's speed.
inline Floats positive_log(Floats x) {
  constexpr std::int32_t root_half_bits = 0x3f3504f3;
  const Ints word = xsimd::bitwise_cast<std::int32_t>(x);
  const Ints exponent = (word - root_half_bits) >> 23;
  const Floats m = xsimd::bitwise_cast<float>(word - (exponent << 23));
  const Floats s = (m - 1.0F) / (m + 1.0F);
  const Floats s2 = s * s;
  const Floats series = s * (2.0F + s2 * (2.0F / 3 + s2 * (2.0F / 5 + s2 * (2.0F / 7))));
  return series + xsimd::to_float(exponent) * std::numbers::ln2_v<float>;
}

// e^x for |x| < 80. With x = r + e ln 2, the Taylor series for e^r is accurate to rounding error.
inline Floats moderate_exp(Floats x) {
  const Floats shifted_exponent =
      x * std::numbers::log2e_v<float> + 0x1.8p23F;  // The low bits hold e.
  const Floats e = shifted_exponent - 0x1.8p23F;
  // ln 2 is split into two terms. The first has few enough bits that its product with e is exact.
  constexpr double ln2_tail = 0x1.7f7d1cf79abcap-20;
  const Floats r =
      (x - e * static_cast<float>(std::numbers::ln2 - ln2_tail)) - e * static_cast<float>(ln2_tail);
  const Floats r2 = r * r;
  const Floats low_terms = (1.0F + r) + r2 * (0.5F + r * (1.0F / 6));
  const Floats high_terms = (1.0F / 24 + r * (1.0F / 120)) + r2 * (1.0F / 720 + r * (1.0F / 5040));
  const Ints bits = xsimd::bitwise_cast<std::int32_t>(low_terms + r2 * r2 * high_terms);
  return xsimd::bitwise_cast<float>(bits +
                                    (xsimd::bitwise_cast<std::int32_t>(shifted_exponent) << 23));
}

// Four draws at a time, in single precision, from four xoshiro128+ generators
// (Blackman and Vigna, 2021).
class RngLanes {
 public:
  explicit RngLanes(Rng& seed_rng) {
    for (Words& words : state_) {
      std::array<std::uint32_t, lane_count> seeds{};
      for (auto& seed : seeds) seed = static_cast<std::uint32_t>(seed_rng.next_bits());
      words = Words::load_unaligned(seeds.data());
    }
  }

  // Uniform on the open interval (0, 1).
  Floats uniform() { return (get_top_bits<23>(next_bits()) + 0.5F) * 0x1p-23F; }

  // Unit rate. The tail beyond 16 ln 2, where floats are coarsely spaced, is resampled using the
  // memoryless property.
  Floats exponential() {
    const Floats position = get_top_bits<31>(next_bits());
    const Floats value = -positive_log((position + 0.5F) * 0x1p-31F);
    const auto is_in_tail = position < 0x1p15F;
    if (xsimd::any(is_in_tail)) [[unlikely]] {
      RngLanes rng_copy = *this;  // A copy, so that the state can stay in registers.
      const Floats tail_value = rng_copy.draw_exponential_tail();
      state_ = rng_copy.state_;
      return xsimd::select(is_in_tail, tail_value, value);
    }
    return value;
  }

  // Like exponential(), for uses that magnify values near 0. A value below 2^-8 is resampled from a
  // high-resolution uniform u, as -ln(1 - u) = u + u^2/2 + u^3/3.
  Floats precise_exponential() {
    const Floats value = exponential();
    const auto is_near_zero = value < 0x1p-8F;
    if (!xsimd::any(is_near_zero)) [[likely]] {
      return value;
    }
    constexpr float probability = 0.00389863053F;  // 1 - exp(-2^-8).
    const Floats u = (get_top_bits<31>(next_bits()) + 0.5F) * (0x1p-31F * probability);
    return xsimd::select(is_near_zero, u * (1.0F + u * (0.5F + u / 3.0F)), value);
  }

  Floats laplace() { return exponential() ^ xsimd::bitwise_cast<float>((next_bits() >> 31) << 31); }

  // The Box-Muller transform: a radius with a random sign, and twice an angle in (-pi/4, pi/4).
  std::pair<Floats, Floats> normal_pair() { return normal_pair(exponential()); }
  // Like normal_pair(), with the radius computed from `exponential_draw`.
  std::pair<Floats, Floats> normal_pair(Floats exponential_draw) {
    const Words word = next_bits();
    const Floats sign = xsimd::bitwise_cast<float>((word >> 8) << 31);
    const Floats radius = xsimd::sqrt(exponential_draw + exponential_draw) ^ sign;
    const Floats angle =
        (get_top_bits<23>(word) - (0x1p22F - 0.5F)) * (std::numbers::pi_v<float> * 0x1p-24F);
    const Floats a2 = angle * angle;
    const Floats sine =
        angle *
        (1.0F + a2 * (-1.0F / 6 + a2 * (1.0F / 120 + a2 * (-1.0F / 5040 + a2 * (1.0F / 362880)))));
    const Floats cosine2 = 1.0F - sine * sine;
    return {radius * (cosine2 + cosine2 - 1.0F), radius * (sine + sine) * xsimd::sqrt(cosine2)};
  }

  Floats normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_normals_;
    const auto [first_draws, second_draws] = normal_pair();
    spare_normals_ = second_draws;
    return first_draws;
  }

  // Fills `out` with normal draws. The size of `out` must be a multiple of eight.
  void fill_normals(std::span<double> out);

 private:
  Words next_bits() {
    auto& [a, b, c, d] = state_;
    const Words output_bits = a + d;
    const Words shifted_word = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted_word;
    d = (d << 11) | (d >> 21);
    return output_bits;
  }

  // Negated twice, since otherwise the compiler would use the much slower unsigned conversion.
  template <int BitCount>
  static Floats get_top_bits(Words word) {
    return -xsimd::to_float(-xsimd::bitwise_cast<std::int32_t>(word >> (32 - BitCount)));
  }

  [[gnu::noinline]] Floats draw_exponential_tail() {
    return 16 * std::numbers::ln2_v<float> + exponential();
  }

  std::array<Words, 4> state_{};
  Floats spare_normals_{0.0F};
  bool has_spare_ = false;
};

// A policy's random streams in one run.
struct PolicyRng : Rng {
  RngLanes lanes;

  explicit PolicyRng(Key key) : Rng(key), lanes(*this) {}
};

}  // namespace regretlab
