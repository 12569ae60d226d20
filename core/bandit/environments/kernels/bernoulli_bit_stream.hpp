#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "core/bandit/learners/kernels/skip_ahead.hpp"

namespace regretlab::bandit {

// One Bernoulli arm's rewards, generated a word at a time. A pull consumes one bit, and a
// skip-ahead counts the set bits.
class BernoulliBitStream {
 public:
  double draw_reward(double mean, Rng& rng) {
    if (word_ == 1) [[unlikely]] {
      refill_word(mean, rng);
    }
    // A table lookup is faster than a conversion.
    static constexpr std::array rewards{0.0, 1.0};
    return rewards[std::exchange(word_, word_ >> 1) & 1];
  }

  // Takes as many pulls, up to `max_rounds`, as keep the average within the limits of `interval`
  // for any order of rewards. Returns the number taken.
  std::int64_t skip_ahead(double mean, Rng& rng, const SkipInterval& interval,
                          std::int64_t max_rounds, ArmStatistics& statistics) {
    for (std::int64_t played_count = 0;;) {
      double safe_pull_count = interval.contains_average(statistics)
                                   ? static_cast<double>(max_rounds - played_count)
                                   : 0;
      if (interval.low > 0)
        safe_pull_count =
            std::min(safe_pull_count, statistics.sum / interval.low - statistics.pull_count - 1);
      if (interval.high < 1)
        safe_pull_count = std::min(
            safe_pull_count,
            (interval.high * statistics.pull_count - statistics.sum) / (1 - interval.high) - 1);
      auto remaining_count = static_cast<std::int64_t>(std::max(safe_pull_count, 0.0));
      if (remaining_count < 4) return played_count;
      played_count += remaining_count;
      statistics.pull_count += static_cast<double>(remaining_count);
      std::int64_t success_count = 0;
      for (int buffered_count = std::bit_width(word_) - 1; remaining_count > buffered_count;
           buffered_count = bits_per_word) {
        success_count += std::popcount(word_) - 1;
        remaining_count -= buffered_count;
        word_ = rng.bernoulli_bits(mean) | std::uint64_t{1} << bits_per_word;
      }
      success_count += std::popcount(word_ & ((std::uint64_t{1} << remaining_count) - 1));
      word_ >>= remaining_count;
      statistics.sum += static_cast<double>(success_count);
    }
  }

 private:
  static constexpr int bits_per_word = 63;

  [[gnu::noinline]] void refill_word(double mean, Rng& rng) {
    word_ = rng.bernoulli_bits(mean) | std::uint64_t{1} << bits_per_word;
  }

  // The upcoming rewards, from the lowest bit, below a sentinel 1 bit.
  std::uint64_t word_ = 1;
};

// Draws each reward separately, as non-stationary means require.
struct BernoulliNoise {
  double operator()(int /*arm*/, double mean, Rng& rng) const { return rng.bernoulli(mean); }
};

}  // namespace regretlab::bandit
