#pragma once

#include <memory>

#include "core/families/linear/models.hpp"

namespace regretlab::linear {

// Maximises <a, estimate>, but plays a random action with probability `epsilon`.
std::unique_ptr<Learner> make_greedy_learner(const Problem& problem, PosteriorModel model,
                                             double epsilon);

}  // namespace regretlab::linear
