#include "core/numeric/random/rng.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

namespace regretlab {
namespace {

// Marsaglia and Tsang's ziggurat: layers of equal area under exp(-x^2/2). Layer i is edge[i] wide
// and lies between height[i] and height[i + 1]. Layer 0 also holds the tail.
struct Ziggurat {
  static constexpr int layer_count = 256;
  static constexpr double tail_start = 3.6541528853610088;

  std::array<double, layer_count + 1> edge{};
  std::array<double, layer_count + 1> height{};

  Ziggurat() noexcept {
    edge[1] = tail_start;
    height[1] = std::exp(-tail_start * tail_start / 2);
    const double tail_area =
        std::sqrt(std::numbers::pi / 2) * std::erfc(tail_start / std::numbers::sqrt2);
    const double area = tail_start * height[1] + tail_area;
    edge[0] = area / height[1];
    for (int i = 2; i < layer_count; ++i) {
      height[i] = height[i - 1] + area / edge[i - 1];
      edge[i] = std::sqrt(-2 * std::log(height[i]));
    }
    height[layer_count] = 1;
  }
};

const Ziggurat ziggurat;

double draw_normal_tail(Rng& rng) {
  for (;;) {
    const double excess = -std::log(rng.uniform()) / Ziggurat::tail_start;
    if (-2 * std::log(rng.uniform()) > excess * excess) return Ziggurat::tail_start + excess;
  }
}

double draw_marsaglia_tsang(Rng& rng, double shape) {
  const double d = shape - 1.0 / 3;
  const double scale = 1 / std::sqrt(9 * d);
  for (;;) {
    const double x = rng.normal();
    const double y = scale * x;
    const double root = 1 + y;
    const double u = rng.uniform();
    if (gamma_squeeze * u * std::min(1.0, root) > x * x * y * y ||
        std::log(1 - u) < compute_gamma_log_acceptance(d, y)) {
      return d * root * root * root;
    }
  }
}

}  // namespace

double Rng::normal() {
  for (;;) {
    const std::uint64_t word = next_bits();
    const auto layer = word % Ziggurat::layer_count;
    const auto position = static_cast<double>(static_cast<std::int64_t>(word) >> 11) * 0x1p-52;
    const double x = position * ziggurat.edge[layer];
    if (std::abs(x) < ziggurat.edge[layer + 1]) return x;
    if (layer == 0) return std::copysign(draw_normal_tail(*this), x);
    const double y = std::lerp(ziggurat.height[layer], ziggurat.height[layer + 1], uniform());
    if (y < std::exp(-x * x / 2)) return x;
  }
}

double Rng::gamma(double shape) {
  return shape >= 1 ? draw_marsaglia_tsang(*this, shape) : std::exp(log_gamma(shape));
}

double Rng::log_gamma(double shape) {
  if (shape >= 1) return std::log(draw_marsaglia_tsang(*this, shape));
  const double log_boosted_draw = std::log(draw_marsaglia_tsang(*this, shape + 1));
  return log_boosted_draw + std::log(uniform()) / shape;
}

double Rng::beta(double alpha, double beta) {
  if (alpha >= 1 && beta >= 1) {
    const double x = draw_marsaglia_tsang(*this, alpha);
    return x / (x + draw_marsaglia_tsang(*this, beta));
  }
  const double log_x = log_gamma(alpha);
  const double log_y = log_gamma(beta);
  return 1 / (1 + std::exp(log_y - log_x));
}

double Rng::binomial_half(std::int64_t trial_count) {
  if (trial_count > 16384) return binomial(trial_count, 0.5);
  std::int64_t success_count = 0;
  for (; trial_count > 0; trial_count -= 64)
    success_count += std::popcount(next_bits() >> std::max<std::int64_t>(0, 64 - trial_count));
  return static_cast<double>(success_count);
}

// A success is a uniform variate below `probability`. The median variate has a Beta distribution,
// and drawing it decides half of the trials.
double Rng::binomial(std::int64_t trial_count, double probability) {
  std::int64_t success_count = 0;
  while (trial_count > 0) {
    const std::int64_t rank = (trial_count + 1) / 2;
    const double lower_gamma = gamma(static_cast<double>(rank));
    const double median =
        lower_gamma / (lower_gamma + gamma(static_cast<double>(trial_count + 1 - rank)));
    const bool is_success = median <= probability;
    success_count += is_success ? rank : 0;
    trial_count = is_success ? trial_count - rank : rank - 1;
    probability = is_success ? (probability - median) / (1 - median) : probability / median;
  }
  return static_cast<double>(success_count);
}

// Counts the events of a unit-rate Poisson process up to time `mean`. The m-th event has a
// gamma-distributed time, and the earlier events are uniform before it. The remainder is drawn by
// inversion.
double Rng::poisson(double mean) {
  double total_count = 0;
  while (mean > 30) {
    const double event_count = std::floor(mean - 2 * std::sqrt(mean));
    const double event_time = gamma(event_count);
    if (event_time >= mean)
      return total_count + binomial(static_cast<std::int64_t>(event_count) - 1, mean / event_time);
    total_count += event_count;
    mean -= event_time;
  }
  double probability = std::exp(-mean);
  double remaining_mass = uniform() - probability;
  int extra_count = 0;
  while (remaining_mass > 0 && probability > 1e-18)
    remaining_mass -= probability *= mean / ++extra_count;
  return total_count + extra_count;
}

double compute_gamma_log_acceptance(double d, double y) {
  if (y <= -1) return -std::numeric_limits<double>::infinity();
  return 3 * d * (std::log(1 + y) - y * (1 - y * (0.5 - y / 3)));
}

}  // namespace regretlab
