#include "core/families/mdp/kernels/gammas.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace regretlab::mdp {
namespace {

constexpr float split_point = 2.5;  // Large enough that proposals from the tail are rare.
constexpr float rejected_marker = -1;

// Applies the exact acceptance test to the lanes that failed the squeeze test, and redraws the
// rejected ones.
[[gnu::noinline]] void apply_exact_test(std::uint64_t undecided_lanes, Floats shape, Floats y,
                                        Floats u, float* draws, Rng& rng) {
  for (; undecided_lanes != 0; undecided_lanes &= undecided_lanes - 1) {
    const int lane = std::countr_zero(undecided_lanes);
    if (!(std::log(1.0 - u.get(lane)) <
          compute_gamma_log_acceptance(shape.get(lane) - 1.0 / 3, y.get(lane))))
      draws[lane] = static_cast<float>(rng.gamma(shape.get(lane)));
  }
}

}  // namespace

// SIMD version of Rng::gamma().
[[gnu::noinline, gnu::flatten]] void draw_gammas(std::span<float> shapes, PolicyRng& rng) {
  for (float* cursor = shapes.data(); cursor != shapes.data() + shapes.size();
       cursor += lane_count) {
    const Floats shape = Floats::load_unaligned(cursor);
    const Floats d = shape - 1.0F / 3;
    const Floats scale = 1.0F / xsimd::sqrt(9.0F * d);
    const Floats normal = rng.lanes.normal();
    const Floats u = rng.lanes.uniform();
    const Floats y = normal * scale;
    const Floats root = 1.0F + y;
    (d * root * (root * root)).store_unaligned(cursor);
    const Floats squeeze_term = normal * y;
    const auto undecided_lanes =
        gamma_squeeze * u * xsimd::min(root, Floats(1)) <= squeeze_term * squeeze_term;
    if (xsimd::any(undecided_lanes)) [[unlikely]] {
      apply_exact_test(undecided_lanes.mask(), shape, y, u, cursor, rng);
    }
  }
}

GammaPool::GammaPool(double shape)
    : shape_(shape), tail_rate_(std::log1p(shape * std::exp(-double{split_point}) / split_point)) {}

void GammaPool::fill_draws(std::span<float> draws, PolicyRng& rng) {
  if (shape_ >= 1) {
    std::ranges::fill(draws, static_cast<float>(shape_));
    return draw_gammas(draws, rng);
  }
  while (!draws.empty()) {
    if (available_count_ == 0) refill_pool(rng);
    const int copy_count = std::min(available_count_, static_cast<int>(draws.size()));
    available_count_ -= copy_count;
    std::copy_n(pool_.begin() + available_count_, copy_count, draws.begin());
    draws = draws.subspan(copy_count);
  }
}

// Ahrens and Dieter's (1974) method for a shape a below 1, with the envelope split at t. Below t it
// proposes x = t U^(1/a), and accepts with probability exp(-x). Above t it proposes x = t +
// Exponential, and accepts with probability (x/t)^(a - 1). The envelope's two areas are t^a/a and
// t^(a - 1) exp(-t). The loop bodies are short, so that the processor overlaps many iterations.
[[gnu::noinline, gnu::flatten]] void GammaPool::refill_pool(PolicyRng& rng) {
  float* const pool = pool_.data();
  const auto power = static_cast<float>(1 / shape_);
  RngLanes lanes = rng.lanes;
  for (int index = 0; index < batch_size; index += lane_count)
    (positive_log(lanes.uniform()) * power).store_unaligned(pool + index);
  for (int index = 0; index < batch_size; index += lane_count) {
    const Floats log_value =
        xsimd::max(Floats::load_unaligned(pool + index), Floats(-max_negative_log));
    (split_point * moderate_exp(log_value)).store_unaligned(pool + index);
  }
  for (int index = 0; index < batch_size; index += lane_count) {
    const Floats x = Floats::load_unaligned(pool + index);
    // Below 2^-25 the probability rounds to 1, and the powers of x would be subnormal, which is
    // slow.
    const Floats acceptance_probability = moderate_exp(-xsimd::max(x, Floats(0x1p-25F)));
    xsimd::select(lanes.uniform() < acceptance_probability, x, Floats(rejected_marker))
        .store_unaligned(pool + index);
  }
  rng.lanes = lanes;

  const auto draw_tail_gap = [&] { return std::floor(-std::log(rng.uniform()) / tail_rate_); };
  for (double index = draw_tail_gap(); index < batch_size; index += 1 + draw_tail_gap()) {
    const double x = split_point - std::log(rng.uniform());
    const bool is_accepted = rng.uniform() < std::pow(x / split_point, shape_ - 1);
    pool[static_cast<int>(index)] = is_accepted ? static_cast<float>(x) : rejected_marker;
  }

  int accepted_count = 0;
#pragma clang loop unroll_count(8)
  for (const float x : std::span(pool, batch_size)) {
    pool[accepted_count] = x;
    accepted_count += std::signbit(x) ? 0 : 1;
  }
  available_count_ = accepted_count;
}

}  // namespace regretlab::mdp
