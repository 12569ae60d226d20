#pragma once

#include <vector>

#include "core/bandit/model/problem.hpp"
#include "core/catalogue/family.hpp"

namespace regretlab::bandit {

// Returns the Lai-Robbins, Lai and minimax lower bounds that apply.
std::vector<Bound> compute_lower_bounds(const GroundTruth& ground_truth);

// Lai's limit of the optimal Bayesian regret over ln(n)^2, for Bernoulli arms with one prior.
double compute_lai_constant(int arm_count, Beta prior);

// Caps each bound at the regret of always playing the worst arm.
std::vector<Bound> clip_bounds(std::vector<Bound> bounds, const GroundTruth& ground_truth);

}  // namespace regretlab::bandit
