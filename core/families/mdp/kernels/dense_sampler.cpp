#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/families/mdp/kernels/dirichlet.hpp"

namespace regretlab::mdp {
namespace {

// The Bellman backup Q = r + P V for one step.
struct BellmanBackup {
  const float* probabilities;
  const float* rewards;
  float* next_values;
  float* q;
  float* current_values;
  int state_count;
  int action_count;

  // Backs up `BlockCount` SIMD blocks at once, so that each V is loaded once. With two actions,
  // also writes each state's maximum Q to `current_values`.
  template <int BlockCount>
  [[gnu::always_inline]] void back_up_blocks(int pair_index) const {
    std::array<Floats, BlockCount> sums;
    for (int block_index = 0; block_index < BlockCount; ++block_index)
      sums[block_index] = Floats::load_unaligned(rewards + pair_index + block_index * lane_count);
    const int block_stride = state_count * lane_count;
    const float* probability = probabilities + pair_index * state_count;
    const float* const end = probability + block_stride;
    for (const float* value = next_values; probability != end;
         probability += lane_count, value += action_count) {
      for (int block_index = 0; block_index < BlockCount; ++block_index)
        sums[block_index] +=
            Floats::load_unaligned(probability + block_index * block_stride) * *value;
    }
    for (const Floats& sum : sums) {
      sum.store_unaligned(q + pair_index);
      xsimd::max(sum, swap_neighbours(sum)).store_unaligned(current_values + pair_index);
      pair_index += lane_count;
    }
  }
};

}  // namespace

DenseDirichletSampler::DenseDirichletSampler(const Problem& problem, double alpha)
    : problem_(problem),
      alpha_(alpha),
      probabilities_(problem.get_padded_pair_count() * problem.state_count),
      prior_gammas_(alpha),
      rewards_(problem.get_pair_count()),
      values_(2 * problem.get_padded_pair_count()) {}

// draw_rows() and back_up_steps() are noinline because their callers are optimised for size.
[[gnu::noinline]] void DenseDirichletSampler::draw_rows(const SparseRows& counts,
                                                        IndexRange pair_range, PolicyRng& rng) {
  const int block_count = (pair_range.end - pair_range.first + lane_count - 1) / lane_count;
  prior_gammas_.fill_draws(probabilities_.get_span(get_index(pair_range.first, 0),
                                                   block_count * lane_count * problem_.state_count),
                           rng);
  draw_observed_entries(counts, pair_range, rng);
  for (int first_pair_index = pair_range.first; first_pair_index < pair_range.end;
       first_pair_index += lane_count)
    normalise_block(counts, first_pair_index, rng);
}

void DenseDirichletSampler::draw_observed_entries(const SparseRows& counts, IndexRange pair_range,
                                                  PolicyRng& rng) {
  constexpr int batch_size = 32;
  std::array<float, batch_size> shapes{};
  std::array<float*, batch_size> destinations{};
  int pending_count = 0;
  const auto flush_pending_draws = [&] {
    int padded_count = pending_count;
    while (padded_count % lane_count != 0) shapes[padded_count++] = 1e6;
    draw_gammas(std::span(shapes).first(padded_count), rng);
    for (; pending_count > 0; --pending_count)
      *destinations[pending_count - 1] = shapes[pending_count - 1];
  };
  for (int pair_index = pair_range.first; pair_index < pair_range.end; ++pair_index) {
    float* const row = &probabilities_[get_index(pair_index, 0)];
    for (const auto& [next_state, transition_count] : counts[pair_index]) {
      float& entry = row[next_state * lane_count];
      prior_gammas_.recycle_draw(entry);
      const double shape = alpha_ + transition_count;
      if (shape < 1) [[unlikely]] {
        entry = static_cast<float>(rng.gamma(shape));
        continue;
      }
      shapes[pending_count] = static_cast<float>(shape);
      destinations[pending_count] = &entry;
      if (++pending_count == batch_size) flush_pending_draws();
    }
  }
  flush_pending_draws();
}

void DenseDirichletSampler::normalise_block(const SparseRows& counts, int first_pair_index,
                                            Rng& rng) {
  // Weights below this fraction of the row's maximum are set to 0, since subnormal products are
  // slow.
  constexpr float min_fraction = 0x1p-43F;
  // If a row's maximum is below this, GammaPool's lower clamp would distort the row.
  constexpr float underflow_threshold = 0x1p-60F;
  float* const block = &probabilities_[get_index(first_pair_index, 0)];
  float* const end = block + lane_count * problem_.state_count;
  Floats max_weight(0);
  Floats total_weight(0);
  for (const float* cursor = block; cursor != end; cursor += lane_count) {
    max_weight = xsimd::max(max_weight, Floats::load_unaligned(cursor));
    total_weight += Floats::load_unaligned(cursor);
  }
  if (std::uint64_t underflow_mask = (max_weight < underflow_threshold).mask(); underflow_mask != 0)
      [[unlikely]] {
    for (; underflow_mask != 0; underflow_mask &= underflow_mask - 1)
      redraw_underflowed_row(counts, first_pair_index + std::countr_zero(underflow_mask), rng);
    return normalise_block(counts, first_pair_index, rng);
  }
  const Floats min_weight = max_weight * min_fraction;
  // Division makes a deterministic transition's probability exactly 1, so that equal values tie.
  for (float* cursor = block; cursor != end; cursor += lane_count) {
    const Floats weight = Floats::load_unaligned(cursor);
    (xsimd::select(weight > min_weight, weight, Floats(0)) / total_weight).store_unaligned(cursor);
  }
}

// Conditional on all being below `underflow_threshold`, a row's gamma variates are
// underflow_threshold * U^(1/shape). Only their ratios matter, so the maximum is scaled to 1.
void DenseDirichletSampler::redraw_underflowed_row(const SparseRows& counts, int pair_index,
                                                   Rng& rng) {
  float max_log_weight = std::numeric_limits<float>::lowest();
  for (int next_state = 0; next_state < problem_.state_count; ++next_state) {
    const double shape =
        alpha_ + (pair_index < counts.size() ? counts.get_weight(pair_index, next_state) : 0);
    const auto log_weight = static_cast<float>(std::log(rng.uniform()) / shape);
    max_log_weight =
        std::max(max_log_weight, probabilities_[get_index(pair_index, next_state)] = log_weight);
  }
  for (int next_state = 0; next_state < problem_.state_count; ++next_state) {
    float& entry = probabilities_[get_index(pair_index, next_state)];
    entry = entry - max_log_weight < -GammaPool::max_negative_log
                ? 0
                : std::exp(entry - max_log_weight);
  }
}

[[gnu::noinline]] void DenseDirichletSampler::back_up_steps(VectorView rewards,
                                                            IndexRange step_range,
                                                            ActionValues& q) {
  const int padded_pair_count = problem_.get_padded_pair_count();
  const int state_count = problem_.state_count;
  const int action_count = problem_.action_count;
  const auto get_values = [&](int step) { return &values_[step % 2 * padded_pair_count]; };
  if (step_range.end == problem_.episode_length) {
    for (int pair_index = 0; const double reward : rewards)
      rewards_[pair_index++] = static_cast<float>(reward);
    std::fill_n(get_values(step_range.end), padded_pair_count, 0.0F);
  }
  BellmanBackup backup{&probabilities_[0],
                       rewards_.data(),
                       get_values(step_range.end),
                       nullptr,
                       get_values(step_range.end - 1),
                       state_count,
                       action_count};
  for (int step = step_range.end - 1; step >= step_range.first; --step) {
    backup.q = q.get_step_values(step).data();
    int pair_index = 0;
    for (; pair_index + 4 * lane_count <= padded_pair_count; pair_index += 4 * lane_count)
      backup.back_up_blocks<4>(pair_index);
    switch ((padded_pair_count - pair_index) / lane_count) {
      case 3:
        backup.back_up_blocks<3>(pair_index);
        break;
      case 2:
        backup.back_up_blocks<2>(pair_index);
        break;
      case 1:
        backup.back_up_blocks<1>(pair_index);
        break;
      default:
        break;
    }
    if (action_count != 2) {
      for (pair_index = 0; pair_index < state_count * action_count; pair_index += action_count)
        backup.current_values[pair_index] =
            *std::max_element(backup.q + pair_index, backup.q + pair_index + action_count);
    }
    std::swap(backup.current_values, backup.next_values);
  }
}

}  // namespace regretlab::mdp
