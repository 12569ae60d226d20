#pragma once

#include <memory>

#include "core/families/linear/models.hpp"

namespace regretlab::linear {

// Maximises <a, estimate> + radius sqrt(a'V^-1 a). On the cube or a polytope, maximises over
// `vertices`.
std::unique_ptr<Learner> make_ucb_learner(const Problem& problem, PosteriorModel model,
                                          ConfidenceRadius radius,
                                          std::shared_ptr<const ActionList> vertices = {});

}  // namespace regretlab::linear
