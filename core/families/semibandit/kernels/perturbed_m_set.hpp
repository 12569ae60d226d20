#pragma once

#include <memory>

#include "core/families/semibandit/policy.hpp"
#include "core/numeric/distributions/perturbation.hpp"

namespace regretlab::semibandit {

// Follow the perturbed leader, specialised to m-sets so that redraws need no oracle call.
std::unique_ptr<Learner> make_m_set_ftpl_learner(const Problem& problem, double eta,
                                                 Perturbation noise, double max_draw_count);

}  // namespace regretlab::semibandit
