#include <cmath>

#include "core/families/mdp/kernels/dirichlet.hpp"

namespace regretlab::mdp {

SparseDirichletSampler::SparseDirichletSampler(const Problem& problem, double alpha,
                                               int count_capacity)
    : state_count_(problem.state_count),
      concentration_(alpha * problem.state_count),
      probabilities_(problem.get_pair_count(),
                     count_capacity + compute_max_sticks(concentration_)) {}

void SparseDirichletSampler::draw_rows(const SparseRows& counts, IndexRange pair_range, Rng& rng) {
  // The last stick takes all the remaining mass, once that is below single precision.
  constexpr double negligible_mass = 0x1p-24;
  const bool has_uniform_breaks = std::abs(concentration_ - 1) < 1e-15;
  for (int pair_index = pair_range.first; pair_index < pair_range.end; ++pair_index) {
    probabilities_.clear_row(pair_index);
    double remaining_mass = 1;
    double remaining_count = counts.get_total(pair_index);
    for (const auto& [next_state, transition_count] : counts[pair_index]) {
      remaining_count = std::max(0.0, remaining_count - transition_count);
      const double remaining_fraction =
          rng.beta(remaining_count + concentration_, transition_count);
      probabilities_.append_entry(pair_index, next_state,
                                  remaining_mass * (1 - remaining_fraction));
      remaining_mass *= remaining_fraction;
    }
    for (int remaining_stick_count = compute_max_sticks(concentration_);
         remaining_stick_count > 1 && remaining_mass > negligible_mass; --remaining_stick_count) {
      const double u = rng.uniform();
      const double remaining_fraction = has_uniform_breaks ? u : std::pow(u, 1 / concentration_);
      probabilities_.append_entry(pair_index, rng.uniform_int(state_count_),
                                  remaining_mass * (1 - remaining_fraction));
      remaining_mass *= remaining_fraction;
    }
    probabilities_.append_entry(pair_index, rng.uniform_int(state_count_), remaining_mass);
  }
}

void SparseDirichletSampler::back_up_steps(VectorView rewards, IndexRange step_range,
                                           ActionValues& q) const {
  q.back_up_steps(step_range, [&](int /*step*/, VectorView next_values) {
    return [&, next_values](int pair_index) {
      return rewards[pair_index] + probabilities_.compute_weighted_sum(pair_index, next_values);
    };
  });
}

}  // namespace regretlab::mdp
