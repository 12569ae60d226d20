#pragma once

#include "core/numeric/argmax/argmax.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab {

// Plays `first_action` with `probability`, and otherwise `second_action`.
struct ActionMixture {
  int first_action;
  int second_action;
  double probability;

  int draw_action(Rng& rng) const {
    return rng.uniform() < probability ? first_action : second_action;
  }
  double get_probability(int action) const {
    return (action == first_action ? probability : 0) +
           (action == second_action ? 1 - probability : 0);
  }
};

// Returns the distribution that minimises (mean regret)^2/(mean information). Two actions suffice
// (Russo and Van Roy, 2018). Actions are tied if their regret and information are equal to single
// precision.
ActionMixture minimise_information_ratio(VectorView regrets, VectorView information_gains,
                                         Ties ties, Rng& rng);

}  // namespace regretlab
