#pragma once

// The hypothesis tests that decide a claim. A NaN argument makes the claim fail.
namespace regretlab {

struct SampleMean {
  double mean;
  double standard_error;
};

// Whether factor * lower_sample.mean is below higher_sample.mean by more than 3 combined standard
// errors.
bool is_significantly_lower(SampleMean lower_sample, SampleMean higher_sample, double factor);

// Whether the mean of `run_count` paired differences d is significantly further from 0 than
// `allowance`. Two policies with the same distribution, on common random numbers, have differences
// that are symmetric about 0. Then |sum d| > 5 sqrt(sum d^2) has probability at most 2 exp(-25/2),
// for any distribution (Hoeffding's inequality).
bool is_significant_difference(SampleMean difference, double run_count, double allowance);

}  // namespace regretlab
