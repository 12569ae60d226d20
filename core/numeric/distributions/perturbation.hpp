#pragma once

// The noise and tuning of follow-the-perturbed-leader.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab {

enum class Perturbation : std::uint8_t { gumbel, laplace, frechet, gaussian };
inline constexpr std::array<std::string_view, 4> perturbation_names{"gumbel", "laplace", "frechet",
                                                                    "gaussian"};

// Each distribution is in standard form, and the Fréchet distribution has shape 2.
inline Floats draw_perturbation(Perturbation noise, RngLanes& rng) {
  if (noise == Perturbation::gaussian) return rng.normal();
  if (noise == Perturbation::laplace) return rng.laplace();
  const Floats exponential = rng.precise_exponential();
  return noise == Perturbation::gumbel ? -positive_log(exponential)
                                       : 1.0F / xsimd::sqrt(exponential);
}

// Returns each item's probability of having the largest noise minus cost. The minimum of `costs`
// must be 0.
std::vector<double> compute_leader_probabilities(Perturbation noise, std::span<const double> costs);

// The learning rate for Laplace noise on d coordinates: sqrt(2 (1 + ln d)/((1 + e^2) d n)).
inline double compute_laplace_rate(double coordinate_count, double horizon) {
  return std::sqrt(2 * (1 + std::log(coordinate_count)) /
                   ((1 + std::exp(2.0)) * coordinate_count * horizon));
}

// The regret bound at that rate, for actions of m coordinates: m sqrt(2 (1 + e^2) d n (1 + ln d)).
inline double compute_laplace_bound(double m, double coordinate_count, double horizon) {
  return 2 * m * (1 + std::log(coordinate_count)) / compute_laplace_rate(coordinate_count, horizon);
}

// The limit on geometric resampling for actions of `m` coordinates: 1/(m eta), clamped to [1, 1e6].
inline double compute_resampling_limit(double m, double eta) {
  return std::clamp(std::floor(1 / (m * eta)), 1.0, 1e6);
}

}  // namespace regretlab
