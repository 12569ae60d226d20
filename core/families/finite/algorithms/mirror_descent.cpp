#include "core/families/finite/algorithms/mirror_descent.hpp"

#include <cmath>
#include <concepts>

#include "core/bandit/learners/kernels/simplex_weights.hpp"
#include "core/families/finite/algorithms/exp3.hpp"
#include "core/families/finite/algorithms/ftrl.hpp"

namespace regretlab::finite {

void MirrorDescentSettings::resolve(const Problem& problem) {
  const double n = problem.horizon;
  if (potential == Potential::tsallis) return eta.set_default("1/√t");
  if (potential == Potential::log_barrier)
    return eta.set_default(std::sqrt(2 * problem.arm_count * std::log(n) / n));
  if (potential == Potential::quadratic) return eta.set_default(1 / std::sqrt(n));
  eta.set_default(compute_exp3_rate(problem, feedback));
}

std::vector<Bound> MirrorDescentSettings::compute_bounds(const Problem& problem) const {
  const double n = problem.horizon;
  const double k = problem.arm_count;
  if (eta.is_specified() || potential == Potential::quadratic) return {};
  if (potential == Potential::negentropy) return {compute_exp3_bound(problem, feedback)};
  if (feedback == Feedback::full) return {};
  if (potential == Potential::tsallis)
    return {
        make_worst_case_bound("4√(kt) + 1.", [k](double t) { return 4 * std::sqrt(k * t) + 1; })};
  return {make_worst_case_bound("k + √(2kn ln n).",
                                [k, n](double) { return k + std::sqrt(2 * k * n * std::log(n)); })};
}

std::unique_ptr<LearnerBatch> MirrorDescentSettings::make(const Problem& problem) const {
  return visit_weights(potential, problem.arm_count, [&]<class Weights>(const Weights& weights) {
    if constexpr (std::same_as<Weights, bandit::ExponentialWeights>) {
      return create_exp3_learners(problem.arm_count, feedback, eta.value, 0);
    } else {
      return make_learner_batch(
          FtrlLearner(weights, problem.arm_count, feedback, potential, eta.get_number(), 0));
    }
  });
}

}  // namespace regretlab::finite
