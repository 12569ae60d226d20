#pragma once

#include <memory>

#include "core/families/finite/algorithms/mirror_descent_settings.hpp"

namespace regretlab::finite {

// The default learning rate: sqrt(2 ln(k) / (nk)), or sqrt(8 ln(k) / n) under full feedback.
double compute_exp3_rate(const Problem& problem, Feedback feedback);
// The regret bound at the learning rate of compute_exp3_rate().
Bound compute_exp3_bound(const Problem& problem, Feedback feedback);

// Samples arm a with probability P(a) proportional to exp(-eta L(a)), then adds
// loss / (P(a) + gamma) to L(a). `gamma` is 0 for Exp3 and positive for Exp3-IX.
std::unique_ptr<LearnerBatch> create_exp3_learners(int arm_count, Feedback feedback, double eta,
                                                   double gamma);

}  // namespace regretlab::finite
