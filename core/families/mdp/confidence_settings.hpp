#pragma once

#include <cmath>
#include <functional>
#include <numbers>

#include "core/families/mdp/policy.hpp"

namespace regretlab::mdp {

// Settings shared by the optimistic policies.
struct ConfidenceSettings : PolicyDefaults {
  double delta;
  double scale;
  Ties ties;

  Field make_delta_field() {
    return bind_field(
        delta, declare_number("delta", "Confidence δ", 0.05, {1e-300, 1}, {1e-6, 1},
                              "The allowed probability that a confidence bound ever fails."));
  }
  Field make_scale_field() {
    return bind_field(
        scale,
        declare_number(
            "scale", "Scale c", 1.0, {0, 1e6}, {0, 2},
            "Multiplies the confidence width or bonus. Below 1, no regret guarantee holds."));
  }
};

// G = S ln 2 + ln(S A n h / delta). An empirical transition row lies within L1 distance sqrt(2G/N)
// of the true row.
inline double compute_row_log_term(const Problem& problem, double delta) {
  return problem.state_count * std::numbers::ln2 + problem.compute_log_union_bound(delta);
}

// Returns the regret bound, as a function of the episode count n, of optimistic planning within the
// L1 distances of compute_row_log_term().
inline std::function<double(double)> make_optimistic_regret_bound(const Problem& problem,
                                                                  double delta) {
  return [h = 1.0 * problem.episode_length, pair_count = problem.get_pair_count(),
          g = compute_row_log_term(problem, delta), delta](double n) {
    return 2 * h * (h * pair_count + 2 * std::sqrt(g * pair_count * n * h) + delta * n);
  };
}

}  // namespace regretlab::mdp
