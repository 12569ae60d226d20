#include "core/numeric/random/beta_lanes.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace regretlab {

[[gnu::noinline, gnu::flatten]] void BetaLanes::refill_noise(RngLanes& rng) {
  RngLanes local_rng = rng;
#pragma nounroll
  for (Noise& noise : noise_) noise.u = local_rng.exponential();
#pragma nounroll
  for (Noise& noise : noise_) {
    const auto [x, y] = local_rng.normal_pair(noise.u);
    noise = {x, y, local_rng.uniform()};
  }
  rng = local_rng;
  remaining_noise_count_ = static_cast<int>(noise_.size());
}

Floats BetaLanes::resample_rejected(int first_item, std::uint64_t squeeze_failures,
                                    const Proposals& proposals, Rng& rng) const {
  std::array<float, lane_count> odds{};
  proposals.odds.store_unaligned(odds.data());
  for (; squeeze_failures != 0; squeeze_failures &= squeeze_failures - 1) {
    const int lane = std::countr_zero(squeeze_failures);
    const double d_x = x_.get_d(first_item + lane);
    const double d_y = y_.get_d(first_item + lane);
    const double log_acceptance = compute_gamma_log_acceptance(d_x, proposals.step_x.get(lane)) +
                                  compute_gamma_log_acceptance(d_y, proposals.step_y.get(lane));
    if (std::log(1.0 - proposals.u.get(lane)) < log_acceptance) continue;
    const double x = rng.gamma(std::max(1.0, d_x + 1.0 / 3));
    const double y = rng.gamma(std::max(1.0, d_y + 1.0 / 3));
    odds[lane] = static_cast<float>(x / y);
  }
  return Floats::load_unaligned(odds.data());
}

}  // namespace regretlab
