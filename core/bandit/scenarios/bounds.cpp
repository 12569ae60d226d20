#include <cmath>

#include "core/bandit/scenarios/bounds.hpp"
#include "core/bandit/scenarios/lai_robbins.hpp"

namespace regretlab::bandit {

// (k/2) E[M (1 - M) q(M)], where q is the prior's density and M the largest of k - 1 draws. The
// trapezoid rule converges quickly on the log-odds scale, where the integrand is smooth and decays.
double compute_lai_constant(int arm_count, Beta prior) {
  constexpr int step_count = 400;
  const double centre = std::log(prior.alpha / prior.beta);
  const double step_size = 20 * std::sqrt(1 / prior.alpha + 1 / prior.beta) / step_count;
  double integral = 0;
  for (int step_index = -step_count; step_index <= step_count; ++step_index) {
    const double x = 1 / (1 + std::exp(-centre - step_index * step_size));
    if (x == 1) break;
    const double log_odds_density = x * (1 - x) * prior.density(x);
    integral +=
        step_size * log_odds_density * log_odds_density * std::pow(prior.cdf(x), arm_count - 2);
  }
  return arm_count * (arm_count - 1.0) / 2 * integral;
}

std::vector<Bound> compute_lower_bounds(const GroundTruth& ground_truth) {
  std::vector<Bound> bounds;
  if (!ground_truth.is_stationary || !ground_truth.has_known_distribution) return bounds;
  const double constant =
      ground_truth.means ? compute_lai_robbins_bound(*ground_truth.means, ground_truth).constant
                         : NAN;
  if (std::isfinite(constant)) {
    bounds.push_back(
        {.label = "Lai–Robbins bound (asymptotic)",
         .assumptions =
             "It is a lower bound on how fast regret grows, for any policy that does well on all "
             "instances. A good policy can lie below it at any finite horizon.",
         .side = Bound::Side::asymptotic,
         .evaluate = [constant](double t) { return constant * std::log(t); },
         .constant = constant});
  }
  if (ground_truth.arm_count == 1 || !ground_truth.is_bounded()) return bounds;
  // Lai's theorem needs a bounded density.
  if (ground_truth.prior && std::min(ground_truth.prior->alpha, ground_truth.prior->beta) >= 1) {
    bounds.push_back(
        {.label = "Lai's Bayesian rate (asymptotic)",
         .assumptions = "The least Bayesian regret, over ln² n, tends to a constant. It "
                        "does so slowly, and this line is not a lower bound at a finite horizon.",
         .side = Bound::Side::asymptotic,
         .evaluate = [rate = compute_lai_constant(ground_truth.arm_count, *ground_truth.prior)](
                         double t) { return rate * std::log(t) * std::log(t); }});
  }
  if (ground_truth.means) {
    bounds.push_back({.label = "Minimax lower bound",
                      .assumptions =
                          "Every policy has regret of at least min(n, √(kn))/20 on some Bernoulli "
                          "instance. It says nothing about the others.",
                      .side = Bound::Side::minimax,
                      .evaluate = [k = ground_truth.arm_count](double t) {
                        return std::min(t, std::sqrt(k * t)) / 20;
                      }});
  }
  return bounds;
}

std::vector<Bound> clip_bounds(std::vector<Bound> bounds, const GroundTruth& ground_truth) {
  if (bounds.empty() || (!ground_truth.means && !ground_truth.is_bounded())) return bounds;
  const double max_gap = ground_truth.means ? std::ranges::max(ground_truth.compute_gaps()) : 1;
  for (Bound& bound : bounds) {
    if (bound.side != Bound::Side::upper) continue;
    bound.assumptions += " It is capped at the regret of always playing the worst arm.";
    bound.evaluate = [evaluate = bound.evaluate, max_gap](double t) {
      return std::min(evaluate(t), max_gap * t);
    };
  }
  return bounds;
}

}  // namespace regretlab::bandit
