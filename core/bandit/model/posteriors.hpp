#pragma once

// Sampling from the conjugate posteriors of an arm's mean. Their updates are in rewards/.
#include "core/bandit/model/reward_family.hpp"
#include "core/catalogue/input_error.hpp"
#include "core/numeric/distributions/distributions.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::bandit {

// A Beta posterior counts a reward x in [0, 1] as a success with probability x.
inline double binarise_reward(double reward, Rng& rng) {
  const double variance = reward * (1 - reward);
  if (variance == 0) [[likely]] {
    return reward;
  }
  if (variance > 0) return rng.uniform() < reward ? 1 : 0;
  throw InputError("", "has a Beta posterior, which needs rewards between 0 and 1");
}

// Under a flat prior, an arm with no reward gets an infinite score, so it is pulled first.
inline double draw_sample(Gaussian distribution, Rng& rng) {
  return distribution.is_flat()
             ? infinite_score
             : distribution.mean + std::sqrt(distribution.variance) * rng.normal();
}
inline double draw_sample(Gamma distribution, Rng& rng) {
  return distribution.is_flat() ? infinite_score
                                : distribution.from_standard_gamma(rng.gamma(distribution.shape));
}
inline double draw_sample(Beta distribution, Rng& rng) {
  return rng.beta(distribution.alpha, distribution.beta);
}
inline double draw_sample(const RewardFamily::Posterior& distribution, Rng& rng) {
  return std::visit([&](auto alternative) { return draw_sample(alternative, rng); }, distribution);
}

}  // namespace regretlab::bandit
