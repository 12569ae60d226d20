#include "core/families/finite/algorithms/gittins_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/numeric/random/rng.hpp"

namespace regretlab::finite {
namespace {

// Pulling until the horizon gains (mean - price) per remaining pull. The optimal stopping rule adds
// `option_value` to that, and leaves `unused_pulls` pulls. Both are expectations over the next
// pull, until the rule stops.
struct StoppingValue {
  double option_value = 0;
  double unused_pulls = 0;
};

// Only a band of states is visited: with fewer successes the rule stops, and with more
// `unused_pulls` is below `cutoff`.
StoppingValue solve_optimal_stopping(Beta distribution, int round_count, double price,
                                     double cutoff) {
  std::vector<double> option_value(round_count + 1);
  std::vector<double> unused_pulls(round_count + 1);
  const double break_even_successes =
      price * (distribution.alpha + distribution.beta + round_count) - distribution.alpha;
  // The band of the next pull is [low, high).
  int low = static_cast<int>(std::clamp(std::ceil(break_even_successes), 0.0, round_count + 1.0));
  int high = low;
  double inverse_count = 1 / (distribution.alpha + distribution.beta + round_count);
  for (int pull_count = round_count - 1; pull_count >= 0; --pull_count) {
    const double remaining_rounds = round_count - pull_count;
    // If the rule would stop even after a success, it stops now.
    const int band_start = std::clamp(low - 1, 0, pull_count);
    for (int success_count = band_start; success_count < low; ++success_count) {
      option_value[success_count] =
          (price - (distribution.alpha + success_count) * inverse_count) * (remaining_rounds - 1);
      unused_pulls[success_count] = remaining_rounds - 1;
    }
    inverse_count = 1 / (distribution.alpha + distribution.beta + pull_count);
    high = std::min(high, pull_count + 1);
    for (int success_count = band_start; success_count < high; ++success_count) {
      const double mean = (distribution.alpha + success_count) * inverse_count;
      option_value[success_count] +=
          mean * (option_value[success_count + 1] - option_value[success_count]);
      unused_pulls[success_count] +=
          mean * (unused_pulls[success_count + 1] - unused_pulls[success_count]);
    }
    low = band_start;
    while (low < high && (price - (distribution.alpha + low) * inverse_count) * remaining_rounds >=
                             option_value[low])
      ++low;
    for (; high > low && unused_pulls[high - 1] < cutoff; --high)
      option_value[high - 1] = unused_pulls[high - 1] = 0;
  }
  return {option_value[0], unused_pulls[0]};
}

// Extrapolates from the indices for smaller round counts at powers of 4, which are usually cached.
double estimate_index(Beta distribution, int round_count) {
  const int shorter_horizon =
      1 << ((std::bit_width(static_cast<unsigned>(std::max(round_count - 1, 1))) - 1) & ~1);
  if (shorter_horizon == 1) return distribution.mean();
  const double shorter_index = compute_gittins_index(distribution, shorter_horizon);
  const double increase = shorter_index - compute_gittins_index(distribution, shorter_horizon / 4);
  return shorter_index + std::min(increase * std::log2(1.0 * round_count / shorter_horizon) / 2,
                                  (1 - shorter_index) / 2);
}

// Dinkelbach's iteration: find the optimal stopping rule at a price, and use its reward per pull as
// the next price. It converges like Newton's method, so only the last step needs the full band.
double solve_index(Beta distribution, int round_count) {
  double price = estimate_index(distribution, round_count);
  const auto update_price = [&](double cutoff) {
    const auto [option_value, unused_pulls] =
        solve_optimal_stopping(distribution, round_count, price, cutoff);
    const double increase =
        ((distribution.mean() - price) * round_count + option_value) / (round_count - unused_pulls);
    price += increase;
    return std::abs(increase);
  };
  for (int coarse_step_count = 0; coarse_step_count < 6 && update_price(1e-3) > 2e-5;)
    ++coarse_step_count;
  while (update_price(1e-12) > 1e-8) continue;
  return price;
}

}  // namespace

// Runs revisit the same states often, so indices are stored in a direct-mapped cache.
double compute_gittins_index(Beta posterior, int remaining_rounds) {
  struct CacheEntry {
    Beta distribution;
    int round_count;
    double index;
  };
  static std::vector<CacheEntry> cache(1 << 18);
  const std::uint64_t hash =
      mix_bits(mix_bits(mix_bits(std::bit_cast<std::uint64_t>(posterior.alpha)) +
                        std::bit_cast<std::uint64_t>(posterior.beta)) +
               remaining_rounds);
  CacheEntry& cache_entry = cache[hash % cache.size()];
  if (cache_entry.distribution != posterior || cache_entry.round_count != remaining_rounds)
    cache_entry = {posterior, remaining_rounds, solve_index(posterior, remaining_rounds)};
  return cache_entry.index;
}

}  // namespace regretlab::finite
