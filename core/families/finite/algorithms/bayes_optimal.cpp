#include "core/families/finite/algorithms/bayes_optimal.hpp"

#include <algorithm>

#include "core/catalogue/limits.hpp"

namespace regretlab::finite {
namespace {

// States with `total_pulls` pulls are ordered by the first arm's pull count, its success count, and
// then the second arm's success count. Returns the offset of the row over that last coordinate.
std::size_t get_row_offset(std::size_t total_pulls, std::size_t pull_count,
                           std::size_t success_count) {
  return pull_count * (pull_count + 1) * (3 * total_pulls + 5 - 2 * pull_count) / 6 +
         success_count * (total_pulls - pull_count + 1);
}

std::size_t get_layer_size(std::size_t total_pulls) {
  return get_row_offset(total_pulls, total_pulls + 1, 0);
}

double compute_posterior_mean(Beta prior, int success_count, int pull_count) {
  return (prior.alpha + success_count) / (prior.alpha + prior.beta + pull_count);
}

}  // namespace

BayesOptimalTable::BayesOptimalTable(std::array<Beta, 2> priors, int horizon)
    : priors_(priors), horizon_(horizon), best_arms_(horizon) {
  constexpr double tie_tolerance = 1e-11;
  std::vector<double> next_values(get_layer_size(horizon));
  std::vector<double> values(next_values.size());
  std::vector<double> second_means(horizon);
  for (int total_pulls = horizon - 1; total_pulls >= 0; --total_pulls) {
    std::vector<std::uint8_t>& best_arms = best_arms_[total_pulls];
    best_arms.resize(get_layer_size(total_pulls) / 4 + 1);
    std::size_t state = 0;
    for (int pull_count = 0; pull_count <= total_pulls; ++pull_count) {
      const int second_pull_count = total_pulls - pull_count;
      for (int second_successes = 0; second_successes <= second_pull_count; ++second_successes)
        second_means[second_successes] =
            compute_posterior_mean(priors[1], second_successes, second_pull_count);
      for (int success_count = 0; success_count <= pull_count; ++success_count) {
        const double mean = compute_posterior_mean(priors[0], success_count, pull_count);
        const double* after_first_success =
            &next_values[get_row_offset(total_pulls + 1, pull_count + 1, success_count + 1)];
        const double* after_first_failure =
            &next_values[get_row_offset(total_pulls + 1, pull_count + 1, success_count)];
        const double* after_second_pull =
            &next_values[get_row_offset(total_pulls + 1, pull_count, success_count)];
        for (int second_successes = 0; second_successes <= second_pull_count;
             ++second_successes, ++state) {
          const double first_value = after_first_failure[second_successes] +
                                     mean * (1 + after_first_success[second_successes] -
                                             after_first_failure[second_successes]);
          const double second_value =
              after_second_pull[second_successes] +
              second_means[second_successes] * (1 + after_second_pull[second_successes + 1] -
                                                after_second_pull[second_successes]);
          values[state] = std::max(first_value, second_value);
          const int best_arm = (first_value > second_value + tie_tolerance ? 1 : 0) |
                               (second_value > first_value + tie_tolerance ? 2 : 0);
          best_arms[state / 4] |= best_arm << (state % 4 * 2);
        }
      }
    }
    values.swap(next_values);
  }
  expected_reward_ = next_values.front();
}

std::shared_ptr<const BayesOptimalTable> BayesOptimalTable::get_cached_table(
    std::array<Beta, 2> priors, int horizon) {
  static std::vector<std::shared_ptr<const BayesOptimalTable>> cache;
  const auto estimate_bytes = [](double round_count) {
    return 1e6 + round_count * round_count * round_count * round_count / 96;
  };
  double total_bytes = estimate_bytes(horizon);
  for (const auto& table : cache) {
    if (table->priors_ == priors && table->horizon_ == horizon) return table;
    total_bytes += estimate_bytes(table->horizon_);
  }
  for (; total_bytes > limits::max_run_bytes; cache.erase(cache.begin()))
    total_bytes -= estimate_bytes(cache.front()->horizon_);
  return cache.emplace_back(std::make_shared<const BayesOptimalTable>(priors, horizon));
}

BayesOptimalTable::BestArm BayesOptimalTable::get_best_arm(ArmCounts first_counts,
                                                           ArmCounts second_counts) const {
  const int total_pulls = first_counts.pull_count + second_counts.pull_count;
  const std::size_t state =
      get_row_offset(total_pulls, first_counts.pull_count, first_counts.success_count) +
      second_counts.success_count;
  return static_cast<BestArm>((best_arms_[total_pulls][state / 4] >> (state % 4 * 2)) & 3);
}

}  // namespace regretlab::finite
