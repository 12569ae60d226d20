#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab {

// Not inlined, since its callers are optimised for size.
[[gnu::noinline, gnu::flatten]] void RngLanes::fill_normals(std::span<double> out) {
  RngLanes local_rng = *this;
  for (double* output = out.data(); output != out.data() + out.size();) {
    const auto [first_draws, second_draws] = local_rng.normal_pair();
    for (const Floats& draws : {first_draws, second_draws}) {
      std::array<float, lane_count> lane_values{};
      draws.store_unaligned(lane_values.data());
      for (const float draw : lane_values) *output++ = draw;
    }
  }
  *this = local_rng;
}

}  // namespace regretlab
