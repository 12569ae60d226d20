#include "core/families/mdp/algorithms/psrl.hpp"

#include <cmath>
#include <memory>

namespace regretlab::mdp {

PosteriorSampler::PosteriorSampler(const Problem& problem, const ModelPrior& prior,
                                   const SparseRows& observed_counts)
    : Agent(prior.ties),
      prior_(std::make_shared<const ModelPrior>(prior)),
      rewards_(problem.get_pair_count()) {
  if (!prior.pseudo_counts.empty()) counts_ = prior.combine_counts(problem, observed_counts);
  if (is_sparse(problem, prior)) {
    sparse_sampler_.emplace(problem, prior.alpha, compute_row_capacity(problem, prior));
  } else {
    dense_sampler_.emplace(problem, prior.alpha);
  }
}

void PosteriorSampler::learn(std::span<const Transition> trajectory) {
  if (!counts_) return;
  for (const Transition& transition : trajectory)
    counts_->add_weight(transition.pair_index, transition.next_state, 1);
}

void PosteriorSampler::prepare(const Experience& experience, IndexRange pair_range,
                               PolicyRng& rng) {
  const SparseRows& counts = counts_ ? *counts_ : experience.counts;
  if (experience.known_rewards.empty()) draw_rewards(experience, pair_range, rng);
  if (dense_sampler_) {
    dense_sampler_->draw_rows(counts, pair_range, rng);
  } else if (sparse_sampler_) {
    sparse_sampler_->draw_rows(counts, pair_range, rng);
  }
}

void PosteriorSampler::back_up(const Experience& experience, IndexRange step_range,
                               PolicyRng& /*rng*/, ActionValues& q) {
  const Vector& rewards = experience.known_rewards.empty() ? rewards_ : experience.known_rewards;
  if (dense_sampler_) {
    dense_sampler_->back_up_steps(rewards, step_range, q);
  } else if (sparse_sampler_) {
    sparse_sampler_->back_up_steps(rewards, step_range, q);
  }
}

void PosteriorSampler::draw_rewards(const Experience& experience, IndexRange pair_range, Rng& rng) {
  for (int pair_index = pair_range.first; pair_index < pair_range.end; ++pair_index) {
    const double variance =
        1 / (1 + experience.counts.get_total(pair_index) / prior_->noise_variance);
    rewards_[pair_index] = variance * experience.reward_sums[pair_index] / prior_->noise_variance +
                           std::sqrt(variance) * rng.normal();
  }
}

}  // namespace regretlab::mdp
