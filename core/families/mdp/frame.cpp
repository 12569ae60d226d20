// Builds the watch view's frame for an episode. Swapped action labels are mapped back to the true
// directions.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/families/mdp/algorithms/psrl.hpp"
#include "core/families/mdp/simulation.hpp"
#include "core/numeric/distributions/distributions.hpp"

namespace regretlab::mdp {
namespace {

constexpr int max_displayed_steps = 60;
constexpr int max_displayed_columns = 50;
// Above this total transition count, only the rows of the first states are included.
constexpr int max_displayed_transitions = 12'000;

// Caches the mean and central 95% interval of the Beta marginals of Dirichlet rows, since most
// marginals repeat.
class MarginalCache {
 public:
  std::array<double, 3> get_summary(double transition_count, double total_count) {
    if (total_count <= transition_count) return {1, 1, 1};
    const Beta distribution{.alpha = transition_count, .beta = total_count - transition_count};
    CacheEntry& entry =
        entries_[static_cast<std::uint64_t>(1009 * total_count + 97 * transition_count) %
                 entries_.size()];
    if (entry.distribution != distribution)
      entry = {distribution,
               {distribution.mean(), distribution.upper_quantile(0.975),
                distribution.upper_quantile(0.025)}};
    return entry.summary;
  }

 private:
  struct CacheEntry {
    Beta distribution;
    std::array<double, 3> summary;
  };

  std::array<CacheEntry, 1021> entries_{};
};

auto summarise_posterior_row(const SparseRows& counts, const Model& model, int pair_index,
                             double alpha, MarginalCache& marginal_cache) {
  const auto state_count = static_cast<double>(model.swap_masks.size());
  SparseRows merged_row(1, counts.capacity() + 1);
  for (const RowEntry& entry : counts[pair_index])
    merged_row.append_entry(0, entry.next_state, entry.weight);
  for (const RowEntry& entry : model.transitions[pair_index])
    merged_row.add_weight(0, entry.next_state, 0);
  merged_row.append_entry(0, -1, 0);
  std::vector<std::array<double, 5>> summaries;
  for (const auto& [next_state, transition_count] : merged_row[0]) {
    const auto [mean, low, high] = marginal_cache.get_summary(
        alpha + transition_count, alpha * state_count + counts.get_total(pair_index));
    summaries.push_back(
        {1.0 * next_state, model.transitions.get_weight(pair_index, next_state), mean, low, high});
  }
  return summaries;
}

// Returns the only action that satisfies `is_best`, XOR `swap_mask`; -1 if several tie.
int find_unique_best_action(auto is_best, int action_count, int swap_mask) {
  int best_action = -1;
  for (int action = 0; action < action_count; ++action) {
    if (!is_best(action)) continue;
    if (best_action >= 0) return -1;
    best_action = action;
  }
  return best_action ^ swap_mask;
}

}  // namespace

void EpisodicRun::describe_beliefs(MdpFrame& frame) const {
  const Problem& problem = problem_;
  const Model& model = instance_->model();
  const ModelPrior* agent_prior = agent_->get_prior();
  ModelPrior prior = agent_prior != nullptr ? *agent_prior : ModelPrior{};
  prior.resolve(problem);
  const SparseRows& observed_counts = experience_.counts;

  const SparseRows counts = prior.combine_counts(problem, observed_counts);
  frame.visits.resize(problem.state_count);
  for (int pair_index = 0; pair_index < problem.get_pair_count(); ++pair_index) {
    frame.visits[pair_index / problem.action_count] += observed_counts.get_total(pair_index);
  }
  MarginalCache marginal_cache;
  const int displayed_state_count =
      std::clamp(max_displayed_transitions / (counts.capacity() + 1) / problem.action_count, 1,
                 problem.state_count);
  for (int displayed_pair_index = 0;
       displayed_pair_index < displayed_state_count * problem.action_count;
       ++displayed_pair_index) {
    const int pair_index =
        displayed_pair_index ^ model.swap_masks[displayed_pair_index / problem.action_count];
    frame.rows.push_back(
        {observed_counts.get_total(pair_index),
         summarise_posterior_row(counts, model, pair_index, prior.alpha, marginal_cache)});
  }

  // The start state's optimal value in up to 400 posterior samples, limited to about 5e7
  // operations.
  const double cost_per_sample = problem.get_pair_count() * std::min(problem.state_count, 64) *
                                 (problem.episode_length + 30.0);
  frame.start_values.resize(
      static_cast<std::size_t>(std::clamp(5e7 / cost_per_sample, 1.0, 400.0)));
  PosteriorSampler sampler(problem, prior, observed_counts);
  PolicyRng rng{Key(0)};
  ActionValues q(problem);
  for (double& value : frame.start_values) {
    sampler.prepare(experience_, {0, problem.get_pair_count()}, rng);
    sampler.back_up(experience_, {0, problem.episode_length}, rng, q);
    value = std::ranges::max(q.get_state_values(0, problem.start_state));
  }
  frame.layout = problem.layout;
  frame.actions = problem.action_count;
  frame.own_posterior = agent_prior != nullptr;
  frame.optimal_value = model.values[problem.start_state];
}

void EpisodicRun::describe_episode(MdpFrame& frame) const {
  const Problem& problem = problem_;
  const Model& model = instance_->model();
  const bool is_grid = problem.layout == Layout::grid;
  const int step_count = std::min(problem.episode_length, max_displayed_steps);
  const int column_count =
      std::min(is_grid ? problem.episode_length : problem.state_count, max_displayed_columns);
  frame.policy = frame.optimal_policy = Matrix(step_count, column_count);
  for (int step = 0; step < step_count; ++step) {
    for (int column_index = 0; column_index < column_count; ++column_index) {
      const int state = is_grid ? step * problem.episode_length + column_index : column_index;
      const auto values = q_.get_state_values(step, state);
      const float max_value = std::ranges::max(values);
      const auto gaps = model.get_gaps(step).subspan(state * problem.action_count);
      const int swap_mask = model.swap_masks[state];
      frame.policy(step, column_index) = find_unique_best_action(
          [&](int action) { return values[action] == max_value; }, problem.action_count, swap_mask);
      frame.optimal_policy(step, column_index) = find_unique_best_action(
          [&](int action) { return gaps[action] == 0; }, problem.action_count, swap_mask);
    }
  }

  for (const auto& [step, pair_index, next_state, reward] : trajectory_) {
    const int state = pair_index / problem.action_count;
    frame.path.push_back(
        {state, (pair_index % problem.action_count) ^ model.swap_masks[state], next_state});
    frame.reward += reward;
  }
  frame.plan = agent_->get_planning_kind();
  frame.planned_value = std::ranges::max(q_.get_state_values(0, problem.start_state));
}

}  // namespace regretlab::mdp
