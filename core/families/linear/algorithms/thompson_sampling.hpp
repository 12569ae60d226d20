#pragma once

#include <memory>

#include "core/families/linear/models.hpp"

namespace regretlab::linear {

// Maximises <a, theta> for theta sampled from N(estimate, radius^2 V^-1).
std::unique_ptr<Learner> make_thompson_learner(const Problem& problem, PosteriorModel model,
                                               ConfidenceRadius radius, bool is_inflated = false);

}  // namespace regretlab::linear
