#include "core/numeric/statistics/intervals.hpp"

#include <algorithm>
#include <functional>

#include "core/numeric/distributions/distributions.hpp"
#include "core/numeric/optimisation/root.hpp"

namespace regretlab {
namespace {

// The largest rank r, from 1, for which the r-th smallest of `sample_count` values exceeds the
// median with probability at most 2.5%. That value's quantile is Beta(r, sample_count + 1 - r).
int compute_outer_rank(int sample_count) {
  const double n = sample_count;
  int rank = std::max(1, static_cast<int>(n / 2 - std::sqrt(n)));
  while (Beta{.alpha = rank + 1.0, .beta = n - rank}.tail(0.5) <= 0.025) ++rank;
  return rank;
}

Median compute_median_in_place(std::vector<double>& values, int rank) {
  // Each call partitions `values`, so the next call searches only from `search_start`.
  auto search_start = values.begin();
  const auto select_nth = [&](std::size_t position) {
    const auto nth_position = values.begin() + static_cast<std::ptrdiff_t>(position);
    std::nth_element(search_start, nth_position, values.end());
    return *(search_start = nth_position);
  };
  const double low = select_nth(rank - 1);
  const double lower_middle = select_nth((values.size() - 1) / 2);
  const double upper_middle = select_nth(values.size() / 2);
  return {.value = (lower_middle + upper_middle) / 2,
          .low = low,
          .high = select_nth(values.size() - rank)};
}

int get_interval_rank(std::size_t sample_count) {
  return sample_count < 6 ? 1 : compute_outer_rank(static_cast<int>(sample_count));
}

// The roots q of (q - p)^2 = c q(1 - q), where c = z^2/n.
ConfidenceInterval solve_score_equation(double p, double c) {
  const double radius = std::sqrt(c * p * (1 - p) + c * c / 4);
  return {.low = std::clamp((p + c / 2 - radius) / (1 + c), 0.0, p),
          .high = std::clamp((p + c / 2 + radius) / (1 + c), p, 1.0)};
}

}  // namespace

ConfidenceInterval compute_wilson_interval(double proportion, double trial_count) {
  const double z = Gaussian{0, 1}.upper_quantile(0.025);
  return solve_score_equation(proportion, z * z / trial_count);
}

ConfidenceInterval compute_proportion_interval(double mean, double half_width) {
  if (std::isnan(mean)) return {.low = mean, .high = mean};
  const double p = std::clamp(mean, 0.0, 1.0);
  const double variance = p * (1 - p);
  if (variance > 1e-12) return solve_score_equation(p, half_width * half_width / variance);
  return {.low = std::max(0.0, p - half_width), .high = std::min(1.0, p + half_width)};
}

// Student's t with n degrees of freedom has P(|T| < t) = I(t^2/(n + t^2); 1/2, n/2).
double compute_critical_value(double sample_count) {
  if (sample_count < 2) return 0;
  const auto compute_excess = [degrees_of_freedom = sample_count - 1](double t) {
    return Beta{.alpha = 0.5, .beta = degrees_of_freedom / 2}.cdf(t * t /
                                                                  (degrees_of_freedom + t * t)) -
           0.95;
  };
  return find_root(compute_excess, 1.9, 13);
}

Median compute_median(std::vector<double> values) {
  return compute_median_in_place(values, get_interval_rank(values.size()));
}

std::vector<Median> compute_median_curve(std::span<const float> curves,
                                         std::span<const float> baselines,
                                         std::size_t point_count) {
  std::vector<double> values(curves.size() / point_count);
  const int rank = get_interval_rank(values.size());
  std::vector<Median> medians(point_count);
  for (std::size_t index = 0; index < point_count; ++index) {
    for (std::size_t run_index = 0; run_index < values.size(); ++run_index)
      values[run_index] = curves[run_index * point_count + index] -
                          (baselines.empty() ? 0 : baselines[run_index * point_count + index]);
    medians[index] = compute_median_in_place(values, rank);
  }
  return medians;
}

std::vector<Estimate> compute_log_slopes(std::span<const float> curves,
                                         std::span<const float> baselines,
                                         std::span<const double> rounds) {
  const auto get_value = [&](std::size_t index) -> double {
    return curves[index] - (baselines.empty() ? 0 : baselines[index]);
  };
  const std::size_t run_count = curves.size() / rounds.size();
  const double critical_value = compute_critical_value(static_cast<double>(run_count));
  std::vector<Estimate> slopes{{NAN, NAN}};
  for (std::size_t start_index = 0, end_index = 1; end_index < rounds.size(); ++end_index) {
    while (rounds[start_index + 1] <= rounds[end_index] / 4) ++start_index;
    Moments increments;
    for (std::size_t curve_offset = 0; curve_offset < curves.size(); curve_offset += rounds.size())
      increments.merge(
          {.count = 1,
           .mean = get_value(curve_offset + end_index) - get_value(curve_offset + start_index)});
    const double log_ratio = std::log(rounds[end_index] / rounds[start_index]);
    slopes.push_back(
        {increments.mean / log_ratio, critical_value * increments.standard_error() / log_ratio});
  }
  return slopes;
}

SplitMoments compute_split_moments(std::span<const double> values) {
  SplitMoments split_moments;
  for (std::size_t run_index = 0; run_index < values.size(); ++run_index)
    (run_index % 2 == 0 ? split_moments.even : split_moments.odd)
        .merge({.count = 1, .mean = values[run_index]});
  // With a single run, both halves use that run.
  if (split_moments.odd.count == 0) split_moments.odd = split_moments.even;
  return split_moments;
}

WorstCase estimate_worst_case(std::span<const SplitMoments> instances) {
  const auto find_worst_instance = [&](auto get_mean) {
    return std::ranges::max_element(instances, {}, get_mean);
  };
  const Moments& odd_moments =
      find_worst_instance([](const SplitMoments& instance) { return instance.even.mean; })->odd;
  const Moments& even_moments =
      find_worst_instance([](const SplitMoments& instance) { return instance.odd.mean; })->even;
  const auto worst_instance = find_worst_instance(
      [](const SplitMoments& instance) { return instance.even.mean + instance.odd.mean; });
  const double standard_error =
      std::hypot(even_moments.standard_error(), odd_moments.standard_error()) / 2;
  return {static_cast<int>(worst_instance - instances.begin()),
          {(even_moments.mean + odd_moments.mean) / 2,
           compute_critical_value(even_moments.count + odd_moments.count) * standard_error}};
}

bool is_heavy_tailed(std::span<const double> values) {
  double sum = 0;
  double sum_of_squares = 0;
  for (const double value : values) {
    sum += std::abs(value);
    sum_of_squares += value * value;
  }
  const auto sample_count = static_cast<double>(values.size());
  return sum * sum <
         std::min(sample_count / 5, std::clamp(sample_count / 15, 2.0, 15.0)) * sum_of_squares;
}

}  // namespace regretlab
