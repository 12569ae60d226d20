#include "core/families/mdp/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/families/mdp/kernels/dirichlet.hpp"
#include "core/numeric/distributions/distributions.hpp"

namespace regretlab::mdp {
namespace {

void check_pseudo_counts(const Matrix& counts, const Problem& problem) {
  if (counts.cols() != 4)
    throw InputError("pseudoCounts[0]", "must be a state, an action, a next state and a count");
  for (int row_index = 0; row_index < counts.rows(); ++row_index) {
    for (int column_index = 0; column_index < 3; ++column_index) {
      const double index = counts(row_index, column_index);
      const int index_limit = column_index == 1 ? problem.action_count : problem.state_count;
      if (index < index_limit && index == std::trunc(index)) continue;
      throw InputError(
          "pseudoCounts" + format_subscript(row_index) + format_subscript(column_index),
          (column_index == 1 ? "must be an action from 0 to " : "must be a state from 0 to ") +
              to_text(index_limit - 1) + ", not " + to_text(index));
    }
  }
}

}  // namespace

bool is_sparse(const Problem& problem, const ModelPrior& prior) {
  return problem.state_count > 64 && prior.alpha < 1.0 / 64;
}

int compute_row_capacity(const Problem& problem, const ModelPrior& prior) {
  std::vector<int> entries_per_pair(problem.get_pair_count());
  const Matrix& counts = prior.pseudo_counts;
  for (int row_index = 0; row_index < counts.rows(); ++row_index)
    ++entries_per_pair[static_cast<int>(counts(row_index, 0) * problem.action_count +
                                        counts(row_index, 1))];
  return std::min(problem.state_count,
                  problem.branching_factor + std::ranges::max(entries_per_pair));
}

PolicyDescriptor ModelPrior::describe_as(const KindMetadata& metadata) {
  return {metadata,
          {bind_field(alpha,
                      declare_number("alpha", "Prior α", Automatic{"1/S"}, {1e-6, 1e6}, {0.01, 100},
                                     "The Dirichlet prior's pseudo-count for every transition. The "
                                     "prior of one state-action pair is worth Sα visits.")),
           bind_field(
               pseudo_counts,
               declare_table(
                   "pseudoCounts", "Pseudo-counts", Omitted{}, {0, 1e9},
                   "These counts are added to the prior. Each row is a state, an action and a next "
                   "state, all numbered from 0, followed by a count.")),
           bind_field(noise_variance,
                      declare_number("noiseVariance", "Assumed reward variance",
                                     Automatic{"the environment's, or 0.01 if that is 0"},
                                     {1e-12, 1e12}, {0.001, 10},
                                     "Used only when the rewards are unknown. The prior on each "
                                     "mean reward is N(0, 1).")),
           bind_field(ties, make_ties_parameter())}};
}

void ModelPrior::resolve(const Problem& problem) {
  if (!pseudo_counts.empty()) check_pseudo_counts(pseudo_counts, problem);
  alpha.set_default(1.0 / problem.state_count);
  noise_variance.set_default(problem.reward_variance > 0 ? problem.reward_variance : 0.01);
}

// A row's Beta marginals are skewed, so the test uses the prior probability of exceeding the
// midpoint between the prior mean and the true probability.
std::string ModelPrior::get_warning(const GroundTruth& truth) const {
  if (!truth.is_fixed || (!alpha.is_specified() && pseudo_counts.empty())) return {};
  const Model model = truth.build_fixed_model();
  const SparseRows prior_counts = combine_counts(truth, {});
  for (int pair_index = 0; pair_index < truth.get_pair_count(); ++pair_index) {
    const double total_count = alpha * truth.state_count + prior_counts.get_total(pair_index);
    for (const auto [next_state, probability] : model.transitions[pair_index]) {
      const double transition_count = alpha + prior_counts.get_weight(pair_index, next_state);
      const Beta marginal{.alpha = transition_count, .beta = total_count - transition_count};
      if (probability < marginal.mean() + 0.2 ||
          marginal.tail((probability + marginal.mean()) / 2) > 1e-4)
        continue;
      return "Its prior is far from the truth: it all but rules out how often action " +
             to_text(pair_index % truth.action_count) + " leads from state " +
             std::to_string(pair_index / truth.action_count) + " to state " + to_text(next_state) +
             ".";
    }
  }
  return {};
}

SparseRows ModelPrior::combine_counts(const Problem& problem,
                                      const SparseRows& observed_counts) const {
  SparseRows counts(problem.get_pair_count(), compute_row_capacity(problem, *this));
  const Matrix& table = pseudo_counts;
  for (int row_index = 0; row_index < table.rows(); ++row_index) {
    if (table(row_index, 3) == 0) continue;
    counts.add_weight(
        static_cast<int>(table(row_index, 0) * problem.action_count + table(row_index, 1)),
        static_cast<int>(table(row_index, 2)), table(row_index, 3));
  }
  for (int pair_index = 0; pair_index < observed_counts.size(); ++pair_index) {
    for (const auto& [next_state, transition_count] : observed_counts[pair_index])
      counts.add_weight(pair_index, next_state, transition_count);
  }
  return counts;
}

double ModelPrior::estimate_bytes(const Problem& problem) const {
  const int row_capacity = compute_row_capacity(problem, *this);
  if (!is_sparse(problem, *this))
    return problem.get_pair_count() * (16.0 * row_capacity + 8.0 * problem.state_count);
  return problem.get_pair_count() *
         (32.0 * row_capacity +
          16.0 * SparseDirichletSampler::compute_max_sticks(alpha * problem.state_count));
}

}  // namespace regretlab::mdp
