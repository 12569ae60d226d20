#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/numeric/statistics/moments.hpp"

// 95% confidence intervals and related estimators.
namespace regretlab {

// The multiple of the standard error that gives the 95% interval for a mean of `sample_count`
// values.
double compute_critical_value(double sample_count);

// 95% upper confidence bound on the probability of an outcome that did not occur in `trial_count`
// trials: approximately 3/trial_count.
inline double bound_unobserved_probability(double trial_count) {
  return -std::expm1(std::log(0.05) / trial_count);
}

struct ConfidenceInterval {
  double low;
  double high;
};

// Wilson's score interval for a proportion of `trial_count` trials.
ConfidenceInterval compute_wilson_interval(double proportion, double trial_count);

// Wilson's interval for a mean of values in [0, 1], whose symmetric interval has `half_width`. The
// effective count is the number of trials that would give that width. If `mean` is 0 or 1,
// `half_width` is used unchanged.
ConfidenceInterval compute_proportion_interval(double mean, double half_width);

struct Median {
  double value;
  // The interval's endpoints are order statistics, so the interval is distribution-free. With fewer
  // than 6 values they are the minimum and the maximum.
  double low;
  double high;
};

Median compute_median(std::vector<double> values);

// The pointwise median of `curves`, which are concatenated and each have `point_count` points.
// `baselines` is subtracted first unless it is empty.
std::vector<Median> compute_median_curve(std::span<const float> curves,
                                         std::span<const float> baselines, std::size_t point_count);

struct Estimate {
  double mean;
  double half_width;
};

// For `curves` laid out as in compute_median_curve(): the slope against ln t at each of `rounds`,
// measured from a quarter of that round. The first slope is NaN.
std::vector<Estimate> compute_log_slopes(std::span<const float> curves,
                                         std::span<const float> baselines,
                                         std::span<const double> rounds);

// The maximum of many noisy means is biased upwards. So each half of the runs selects its worst
// instance, and the other half estimates that instance's mean: the double estimator (van Hasselt,
// 2010).
struct SplitMoments {
  Moments even, odd;
};

SplitMoments compute_split_moments(std::span<const double> values);

struct WorstCase {
  int instance_index;  // The instance with the highest mean over all runs.
  Estimate value;
};

WorstCase estimate_worst_case(std::span<const SplitMoments> instances);

// True if a few values dominate the mean, so that its normal approximation is unreliable. The test
// compares Kish's effective sample size, (sum |x|)^2 / sum x^2, with a fifteenth of the sample
// count, clamped to [2, 15].
bool is_heavy_tailed(std::span<const double> values);

}  // namespace regretlab
