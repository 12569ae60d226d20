#pragma once

#include <memory>

#include "core/bandit/learners/index.hpp"
#include "core/families/finite/algorithms/nonstationary_statistics.hpp"
#include "core/families/finite/algorithms/priors.hpp"

namespace regretlab::finite {

// Each kernel has the same distribution as a policy's plain learner. The kernel's source file gives
// the derivation.

// The index is average + sqrt(scale f / T).
std::unique_ptr<LearnerBatch> make_sqrt_index_kernel(int arm_count, double scale,
                                                     const ExplorationFunction& exploration,
                                                     Ties ties);
// The index is max{q : T kl(average, q) <= f}, for Bernoulli's kl.
std::unique_ptr<LearnerBatch> make_lazy_kl_kernel(int arm_count,
                                                  const ExplorationFunction& exploration,
                                                  Ties ties);

std::unique_ptr<LearnerBatch> make_thompson_kernel(const Problem& problem,
                                                   const PriorSettings& priors);
// For two arms with the same prior.
std::unique_ptr<LearnerBatch> make_two_arm_thompson_kernel(Beta prior);
std::unique_ptr<LearnerBatch> make_nonstationary_beta_kernel(
    int arm_count, const PriorSettings& priors, const NonstationaryStatistics& statistics);
std::unique_ptr<LearnerBatch> make_quantile_kernel(const Problem& problem,
                                                   const PriorSettings& priors);
std::unique_ptr<LearnerBatch> make_lazy_gittins_kernel(const Problem& problem,
                                                       const PriorSettings& priors);

// The index is rewards.get_upper_bound(average, f/T).
SkipAheadSupport make_index_skip_ahead(int arm_count, const RewardFamily& reward_family,
                                       const ExplorationFunction& exploration, Ties ties);
SkipAheadSupport make_thompson_skip_ahead(const Problem& problem, const PriorSettings& priors);
SkipAheadSupport make_quantile_skip_ahead(const Problem& problem, const PriorSettings& priors);

// These add skip-ahead to `plain_learners`, or return null if it does not apply. An index is
// average + width(variance, 1/T, ln t).
using WidthFunction = std::function<double(double variance, double inverse_count, double log_t)>;
std::unique_ptr<LearnerBatch> add_variance_skip_ahead(std::unique_ptr<LearnerBatch> plain_learners,
                                                      const Problem& problem,
                                                      const WidthFunction& width, Ties ties);
std::unique_ptr<LearnerBatch> add_imed_skip_ahead(std::unique_ptr<LearnerBatch> plain_learners,
                                                  int arm_count, const RewardFamily& reward_family,
                                                  Ties ties);

}  // namespace regretlab::finite
