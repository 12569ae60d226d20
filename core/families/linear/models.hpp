#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <string>

#include "core/families/linear/policy.hpp"
#include "core/families/linear/regression.hpp"

namespace regretlab::linear {

// offset + deviation sqrt(ln(det V / det V0) + 2 ln(1/delta)); constant if `deviation` is 0.
struct ConfidenceRadius {
  double offset;
  double deviation = 0;
  double log_confidence = 0;  // 2 ln(1/delta).

  double compute_radius(const InverseGramFactor& v) const {
    return deviation == 0
               ? offset
               : offset + deviation * std::sqrt(log_confidence + v.get_log_determinant_ratio());
  }
};

struct PosteriorModel {
  std::unique_ptr<Regression> regression;
  double deviation;  // The posterior is N(estimate, deviation^2 V^-1).
  Ties ties;
};

// Priors on theta, with their settings. By default each prior's scale matches that of the true
// theta.

enum class Inflation : std::uint8_t { none, dimension, radius };

// Least squares from V0 = lambda I.
struct RidgeSettings : PolicyDefaults {
  Auto lambda, noise_variance, delta, norm_bound;
  Inflation inflation{};
  Ties ties;

  Field make_lambda_field();
  Field make_noise_field();
  Field make_delta_field();
  Field make_norm_field();
  Field make_inflation_field();

  void resolve(const GroundTruth& truth);
  std::string get_warning(const GroundTruth& truth) const;
  // The warning for a policy that uses make_confidence_radius(): also checks `norm_bound`.
  std::string get_radius_warning(const GroundTruth& truth) const;

  virtual ~RidgeSettings() = default;
  virtual PosteriorModel make_model(const Problem& problem) const;
  // Theta stays within this radius with probability 1 - delta.
  ConfidenceRadius make_confidence_radius() const {
    return {compute_radius_offset(), std::sqrt(noise_variance), -2 * std::log(delta)};
  }
  // The multiple of V^-1/2 used to sample theta, according to `inflation`.
  ConfidenceRadius make_sampling_radius(const Problem& problem) const;

 protected:
  // The assumed upper bound on theta's length in the norm of V0.
  virtual double compute_radius_offset() const { return norm_bound * std::sqrt(lambda); }
  // The norm that `norm_bound` must cover; under a prior, a norm that theta exceeds with
  // probability below 1%.
  virtual double compute_true_norm(const GroundTruth& truth) const;
  // The distance of the true theta from the prior mean, in prior standard deviations.
  virtual double compute_prior_z_score(const GroundTruth& truth) const;
  double compute_typical_norm(const GroundTruth& truth) const;
};

// The noise variance is 1, since the Hessian is already a precision matrix.
struct LogisticSettings : RidgeSettings {
  Field make_lambda_field();
  PosteriorModel make_model(const Problem& problem) const override;
};

// Least squares from V0 = smoothing L + lambda I, for a graph's Laplacian L.
struct SpectralSettings : RidgeSettings {
  Auto smoothing, prior_mean;

  Field make_lambda_field();
  Field make_smoothing_field();
  Field make_mean_field();
  Field make_norm_field();

  void resolve(const GroundTruth& truth);
  PosteriorModel make_model(const Problem& problem) const override;

 protected:
  double compute_radius_offset() const override { return norm_bound; }
  double compute_true_norm(const GroundTruth& truth) const override;
  double compute_prior_z_score(const GroundTruth& truth) const override;
};

// The terms of the regret bounds on a linear environment, after n rounds.
struct RegretBoundTerms {
  double d;
  double y;        // L^2 / lambda, where L is the maximum action norm; 0 if L is unknown.
  double max_gap;  // Valid only for a fixed theta.

  // `actions` is the action list, or the vertices if they are known.
  RegretBoundTerms(const GroundTruth& truth, const ActionList& actions, double lambda);

  // Returns J, an upper bound on ln(det V / det V0).
  double compute_log_det_bound(double n) const { return d * std::log1p(n * y / d); }
};

}  // namespace regretlab::linear
