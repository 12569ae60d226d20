#include <limits>

#include "core/families/linear/actions.hpp"
#include "core/numeric/simd/lanes.hpp"

namespace regretlab::linear {
namespace {

struct ScoreSummary {
  int best_arm;
  double second_best_score;
  double tie_threshold;
};

// One branch-free pass, with the even and the odd scores in separate SIMD lanes.
[[gnu::always_inline]] inline ScoreSummary summarise_scores(VectorView scores) {
  constexpr double negative_infinity = -std::numeric_limits<double>::infinity();
  const double* const data = scores.data();
  const auto score_count = static_cast<int>(scores.size());
  const int parity = score_count % 2;
  Doubles max_scores(parity == 1 ? data[0] : negative_infinity, negative_infinity);
  Doubles second_scores(negative_infinity);
  Doubles min_scores(data[0]);
  Ints arm_indices(parity, parity, parity + 1, parity + 1);
  Ints best_indices(0);
  for (int arm = parity; arm < score_count; arm += 2, arm_indices += 2) {
    const Doubles score_pair = Doubles::load_unaligned(data + arm);
    const auto is_higher_mask =
        xsimd::bitwise_cast<std::int32_t>(xsimd::bitwise_cast(score_pair > max_scores));
    best_indices = xsimd::max(best_indices, arm_indices & is_higher_mask);
    second_scores = xsimd::max(second_scores, xsimd::min(max_scores, score_pair));
    max_scores = xsimd::max(max_scores, score_pair);
    min_scores = xsimd::min(min_scores, score_pair);
  }
  const double max_score = xsimd::reduce_max(max_scores);
  const auto lane_indices = std::bit_cast<std::array<int, lane_count>>(best_indices);
  return {.best_arm = lane_indices[0] ^
                      ((lane_indices[0] ^ lane_indices[2]) & -int{max_scores.first() < max_score}),
          .second_best_score =
              xsimd::reduce_max(xsimd::max(second_scores, Doubles(xsimd::reduce_min(max_scores)))),
          .tie_threshold =
              max_score - score_tolerance * xsimd::reduce_max(xsimd::max(max_scores, -min_scores))};
}

}  // namespace

double compute_tie_threshold(VectorView scores) { return summarise_scores(scores).tie_threshold; }

int argmax(VectorView scores, Ties ties, Rng& rng) {
  const auto [best_arm, second_best_score, tie_threshold] = summarise_scores(scores);
  if (!(second_best_score >= tie_threshold)) return best_arm;
  const auto is_tied = [tie_threshold](double score) { return score >= tie_threshold; };
  int tie_rank = break_tie(static_cast<int>(std::ranges::count_if(scores, is_tied)), ties, rng);
  for (int arm = 0;; ++arm) {
    if (is_tied(scores[arm]) && tie_rank-- == 0) return arm;
  }
}

}  // namespace regretlab::linear
