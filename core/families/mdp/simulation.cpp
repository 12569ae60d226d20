#include "core/families/mdp/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace regretlab::mdp {

EpisodicRun::EpisodicRun(const Problem& problem, std::unique_ptr<Agent> agent,
                         std::shared_ptr<Instance> instance, Key run_key)
    : problem_(problem),
      run_key_(run_key),
      instance_(std::move(instance)),
      agent_(std::move(agent)),
      experience_{SparseRows(problem.get_pair_count(), problem.branching_factor),
                  Vector(problem.get_pair_count()),
                  Vector(problem.knows_rewards ? problem.get_pair_count() : 0)},
      q_(problem),
      rng_(run_key.child(Purpose::policy)),
      presampled_states_(problem.get_pair_count()),
      trajectory_(problem.episode_length),
      plans_per_slice_(agent_->replans_each_step() ? count_plans_per_slice(problem) : 1),
      first_planned_step_(problem.episode_length) {
  outcome_rngs_.reserve(problem.get_pair_count());
  for (int pair_index = 0; pair_index < problem.get_pair_count(); ++pair_index)
    outcome_rngs_.emplace_back(run_key.child(Purpose::rewards).child(pair_index));
}

bool EpisodicRun::advance_setup() {
  if (is_set_up_) return true;
  if (!instance_->advance_setup()) return false;
  if (problem_.knows_rewards) experience_.known_rewards = instance_->model().rewards;
  for (int pair_index = 0; pair_index < problem_.get_pair_count(); ++pair_index)
    presampled_states_[pair_index] =
        instance_->model().draw_next_state(pair_index, outcome_rngs_[pair_index]);
  agent_->start(run_key_, experience_);
  return is_set_up_ = true;
}

bool EpisodicRun::advance_planning() {
  if (prepared_pair_count_ < problem_.get_pair_count()) {
    const IndexRange pair_range{prepared_pair_count_, std::min(prepared_pair_count_ + slice_size,
                                                               problem_.get_pair_count())};
    agent_->prepare(experience_, pair_range, rng_);
    prepared_pair_count_ = pair_range.end;
    if (prepared_pair_count_ < problem_.get_pair_count()) return false;
  }
  if (first_planned_step_ <= step_) return true;
  const IndexRange step_range = get_next_step_range(problem_, step_, first_planned_step_);
  agent_->back_up(experience_, step_range, rng_, q_);
  first_planned_step_ = step_range.first;
  return first_planned_step_ == step_;
}

[[gnu::flatten]] void EpisodicRun::simulate_steps(IndexRange step_range, auto choose_action) {
  const Model& model = instance_->model();
  const int action_count = problem_.action_count;
  const double deviation = std::sqrt(problem_.reward_variance);
  double episode_regret = episode_regret_;
  double episode_reward = episode_reward_;
  int state =
      step_range.first == 0 ? problem_.start_state : trajectory_[step_range.first - 1].next_state;
  for (int step = step_range.first; step < step_range.end; ++step) {
    const int pair_index = state * action_count + choose_action(step, state);
    state = presampled_states_[pair_index];
    Rng& outcome_rng = outcome_rngs_[pair_index];
    double reward = model.rewards[pair_index];
    if (deviation > 0) [[unlikely]] {
      reward += deviation * outcome_rng.normal();
    }
    presampled_states_[pair_index] = model.draw_next_state(pair_index, outcome_rng);
    experience_.add_transition(
        trajectory_[step] = {
            .step = step, .pair_index = pair_index, .next_state = state, .reward = reward});
    episode_regret += model.get_gaps(step)[pair_index];
    episode_reward += reward;
  }
  episode_regret_ = episode_regret;
  episode_reward_ = episode_reward;
  agent_->learn(
      std::span(trajectory_).subspan(step_range.first, step_range.end - step_range.first));
}

void EpisodicRun::act_for_slice() {
  const Problem& problem = problem_;
  const bool should_replan = agent_->replans_each_step();
  const int end_step = std::min(problem.episode_length, step_ + (should_replan ? 1 : slice_size));
  if (agent_->is_greedy()) {
    simulate_steps({step_, end_step}, [&, ties = agent_->ties()](int step, int state) {
      return q_.select_best_action(step, state, ties, rng_);
    });
  } else {
    for (; step_ < end_step; ++step_)
      simulate_steps({step_, step_ + 1},
                     [&](int step, int state) { return agent_->act(step, state, rng_, q_); });
  }
  step_ = end_step;
  if (should_replan || step_ == problem.episode_length) {
    prepared_pair_count_ = 0;
    first_planned_step_ = problem.episode_length;
  }
}

bool EpisodicRun::run_partial_step() {
  if (!advance_setup()) return false;
  for (int remaining_plan_count = plans_per_slice_;
       remaining_plan_count > 0 && step_ < problem_.episode_length && advance_planning();
       --remaining_plan_count)
    act_for_slice();
  return step_ == problem_.episode_length;
}

void EpisodicRun::play(std::int64_t first_episode, std::int64_t last_episode) {
  for (std::int64_t episode = first_episode; episode <= last_episode; ++episode) {
    while (!run_partial_step()) {
    }
    step_ = 0;
    totals[Measure::optimal_plays] += episode_regret_ == 0 ? 1 : 0;
    totals[Measure::regret] += std::exchange(episode_regret_, 0);
    totals[Measure::reward] += std::exchange(episode_reward_, 0);
  }
}

void EpisodicRun::watch_round(std::int64_t round, Json& frame) {
  while (!advance_setup()) {
  }
  MdpFrame mdp_frame{};
  describe_beliefs(mdp_frame);
  play(round, round);
  describe_episode(mdp_frame);
  write(mdp_frame, frame);
}

}  // namespace regretlab::mdp
