#include "core/families/finite/algorithms/kl_ucb_rule.hpp"

#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {

PolicyDescriptor KlRule::describe_as(KindMetadata metadata, std::vector<Field> fields) {
  metadata.formulas = {{R"(\max\{q : T_a\,\mathrm{kl}(\hat\mu_a, q) \le f\})", bounded, true},
                       {R"(\max\{q : T_a\,d(\hat\mu_a, q) \le f\})", positive, true},
                       {R"(\hat\mu_a + \sqrt{2\sigma^2 f / T_a})", gaussian, true},
                       metadata.formulas.front()};
  fields.push_back(bind_field(noise_variance, make_noise_variance_parameter()));
  fields.push_back(bind_field(ties, make_ties_parameter()));
  return {metadata, fields};
}

std::unique_ptr<LearnerBatch> KlRule::make(const Problem& problem) const {
  // `endpoint` is RewardFamily::get_upper_bound or get_lower_bound.
  const auto make_bound = [&](auto endpoint) {
    return [endpoint, f = make_exploration_function(problem),
            reward_family = problem.get_assumed_family(noise_variance)](
               const IndexedArmStatistics& arm, double t) {
      const double max_divergence =
          (f.evaluate_round_term(t) + f.evaluate_pull_term(arm.pull_count)) / arm.pull_count;
      return (reward_family.*endpoint)(arm.mean(),
                                       max_divergence / reward_family.get_precision(arm.arm_index));
    };
  };
  return make_index_policy(problem.arm_count, make_bound(&RewardFamily::get_upper_bound), ties,
                           make_bound(&RewardFamily::get_lower_bound));
}

std::unique_ptr<LearnerBatch> KlRule::accelerate(const Problem& problem) const {
  if (problem.is_bounded())
    return make_lazy_kl_kernel(problem.arm_count, make_exploration_function(problem), ties);
  if (!problem.is_gaussian()) {
    return add_skip_ahead(make(problem), [=, f = make_exploration_function(problem), ties = ties] {
      return make_index_skip_ahead(problem.arm_count, problem.reward_family, f, ties);
    });
  }
  if (problem.get_assumed_family(noise_variance).precisions) return nullptr;
  return make_sqrt_index_kernel(problem.arm_count, 2 * noise_variance,
                                make_exploration_function(problem), ties);
}

}  // namespace regretlab::finite
