#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace regretlab {

// SplitMix64's increment and finaliser (Steele, Lea and Flood, 2014).
inline constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

constexpr std::uint64_t mix_bits(std::uint64_t z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

enum class Purpose : std::uint8_t {
  instance,
  rewards,
  policy,
  generated_means,
  change,
  evaluation
};

// Identifies a random stream. Streams form a tree: Key(seed).child(run).child(purpose).child(arm).
class Key {
 public:
  constexpr explicit Key(std::uint64_t seed) : value_(mix_bits(seed + golden_gamma)) {}

  constexpr Key child(std::uint64_t index) const { return Key(value_ + index * golden_gamma); }
  constexpr Key child(Purpose purpose) const { return child(static_cast<std::uint64_t>(purpose)); }
  constexpr std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_;
};

// One random stream. The samplers are implemented here, since the standard library's differ between
// platforms.
class Rng {
 public:
  constexpr explicit Rng(Key key) : state_(key.value()) {}

  std::uint64_t next_bits() { return mix_bits(state_ += golden_gamma); }

  // Uniform on the open interval (0, 1).
  double uniform() {
    constexpr auto bits_of_one = std::bit_cast<std::uint64_t>(1.0);
    return std::bit_cast<double>(next_bits() >> 12 | bits_of_one) - (1 - 0x1p-53);
  }

  // Uniform on 0, ..., value_count - 1.
  int uniform_int(int value_count) { return static_cast<int>(uniform() * value_count); }

  // Uses a table lookup: converting the comparison would compile to an unpredictable branch.
  double bernoulli(double probability) {
    static constexpr std::array outcomes{0.0, 1.0};
    return outcomes[uniform() < probability ? 1 : 0];
  }

  // Returns 64 Bernoulli draws as bits. Their uniform variates are compared with `probability` one
  // binary digit at a time, using one random word per digit, until all are decided. So they depend
  // on `probability` in the same way as bernoulli()'s draws.
  std::uint64_t bernoulli_bits(double probability) {
    Rng digit_rng = *this;
    state_ += 64 * golden_gamma;
    if (probability >= 1) return ~std::uint64_t{0};
    std::uint64_t success_mask = 0;
    std::uint64_t undecided_mask = ~success_mask;
    for (auto remaining_digits = static_cast<std::uint64_t>(probability * 0x1p64);
         remaining_digits != 0 && undecided_mask != 0;) {
      for (int step = 0; step < 4; ++step, remaining_digits <<= 1) {
        const std::uint64_t zero_mask = digit_rng.next_bits();
        const auto digit =
            static_cast<std::uint64_t>(static_cast<std::int64_t>(remaining_digits) >> 63);
        success_mask |= undecided_mask & zero_mask & digit;
        undecided_mask &= zero_mask ^ digit;
      }
    }
    return success_mask;
  }

  double normal();

  // Unit scale. The draw may underflow to 0 as `shape` approaches 0; log_gamma() does not.
  double gamma(double shape);

  // The logarithm of a gamma draw.
  double log_gamma(double shape);

  double beta(double alpha, double beta);

  // Draws from Binomial(trial_count, 1/2).
  double binomial_half(std::int64_t trial_count);

  double binomial(std::int64_t trial_count, double probability);
  double poisson(double mean);

 private:
  std::uint64_t state_;
};

// Marsaglia and Tsang (2000) propose the gamma draw d (1 + y)^3, where d = shape - 1/3 and y =
// normal / sqrt(9d). Returns the logarithm of its acceptance probability.
double compute_gamma_log_acceptance(double d, double y);

// compute_gamma_log_acceptance() is at least -(normal * y)^2 / (gamma_squeeze * min(1, 1 + y)).
inline constexpr float gamma_squeeze = 12;

}  // namespace regretlab
