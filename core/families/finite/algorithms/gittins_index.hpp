#pragma once

#include "core/numeric/distributions/distributions.hpp"

namespace regretlab::finite {

// The finite-horizon Gittins index: the break-even price per pull of an arm with this `posterior`,
// if one may stop at any time within `remaining_rounds` pulls.
double compute_gittins_index(Beta posterior, int remaining_rounds);

}  // namespace regretlab::finite
