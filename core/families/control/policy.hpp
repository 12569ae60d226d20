#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <string>

#include "core/catalogue/policy_list.hpp"
#include "core/families/control/riccati.hpp"
#include "core/numeric/linalg/inverse_gram_factor.hpp"

namespace regretlab::control {

// The problem parameters that a controller may read before round 1.
struct Problem {
  Matrix q, r;  // A round costs x'Q x + u'R u.
  double variance;
};

// x <- F x + G u + N(0, variance I).
struct GroundTruth : Problem {
  Matrix system;  // [F G].
  Matrix optimal_gain;
  double average_cost;  // Average cost per round under `optimal_gain`: variance * trace(P).
};

// The prior N(0, noise_variance/lambda) on each entry of F and G.
struct SystemPrior : PolicyDefaults {
  Auto lambda;
  Auto noise_variance;

  Field make_lambda_field();
  void resolve(const GroundTruth& truth);
  std::string get_warning(const GroundTruth& truth) const;
};

// Regresses each coordinate of the next state on (x, u), and applies the control u = -K x. Starts a
// new epoch and updates K when det V has doubled, or when the epoch is longer than the previous
// one.
class Controller {
 public:
  Controller(const Problem& problem, double lambda);
  virtual ~Controller() = default;

  virtual void choose(double round, VectorView state, Rng& rng, std::span<double> control);
  // `input` is (x, u).
  void learn(VectorView input, VectorView next_state);

  virtual std::unique_ptr<Controller> clone() const = 0;

  const Matrix& gain() const { return gain_; }
  Matrix get_estimate() const { return estimate_.transposed(); }
  double epoch_length() const { return epoch_length_; }

 protected:
  virtual void update_gain(Rng& rng) = 0;

  // Samples a system from N(estimate, deviation^2 V^-1) and adopts its optimal gain. Returns false
  // and leaves the gain unchanged if no gain stabilises that system.
  bool try_sample_gain(double deviation, Rng& rng);

 private:
  RiccatiSolver riccati_;
  Matrix gain_;
  Matrix estimate_;  // [F G]', so that each regression is a column.
  Matrix sampled_system_;
  InverseGramFactor precision_;
  Vector sampled_row_;
  double epoch_length_ = 0;
  double previous_epoch_length_ = 0;
  double epoch_determinant_ratio_ = 1;
};

using Policies = PolicyList<GroundTruth, Controller>;
using PolicyKind = Policies::Registration;

const Policies& get_policies();

}  // namespace regretlab::control
