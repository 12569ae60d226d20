#include "core/bandit/simulation/batch_simulation.hpp"

namespace regretlab::bandit {

void BatchSimulation::start(std::span<const Key> run_keys) {
  learners_->start(run_keys);
  environment_->start(run_keys);
  arms_.resize(run_keys.size());
  rewards_.resize(run_keys.size());
  first_run_statistics_.assign(problem_.arm_count, {});
  feedback_queue_.start(run_keys.size());
  play_counts_.assign((counted_arm_count_ + 1) * run_keys.size(), 0);
  if (learners_->has_full_feedback())
    pending_losses_.assign(run_keys.size(),
                           Matrix(problem_.arm_count, problem_.get_pending_batch_count()));
  if (is_watched_ && learners_->get_ftrl_state()) history_.emplace(problem_.arm_count);
}

void BatchSimulation::play(std::int64_t first_round, std::int64_t last_round) {
  for (std::int64_t round = first_round; round <= last_round; ++round) {
    learners_->choose(static_cast<double>(round), arms_);
    finish_round(round);
  }
}

void BatchSimulation::finish_round(std::int64_t round) {
  environment_->respond(round, arms_, rewards_);
  if (history_) [[unlikely]] {
    if (const auto state = history_->is_due(round) ? learners_->get_ftrl_state() : std::nullopt)
      history_->record_round(round, *state);
    history_->add_true_means(environment_->get_means(0));
  }
  if (counted_arm_count_ > 0) {
    const std::size_t run_count = arms_.size();
    const int counted_arm_count = counted_arm_count_;
    double* column = play_counts_.data();
    for (const int arm : arms_) (column++)[std::min(arm, counted_arm_count) * run_count] += 1;
  }
  if (!problem_.is_immediate()) feedback_queue_.push_feedback(arms_, rewards_);
  for_each_arrival([this](std::span<const int> arms, std::span<const double> rewards) {
    learners_->learn(arms, rewards);
    first_run_statistics_[arms.front()].add_reward(rewards.front());
  });
  if (!pending_losses_.empty()) [[unlikely]] {
    reveal_losses(round);
  }
}

void BatchSimulation::reveal_losses(std::int64_t round) {
  const auto get_batch_column = [this](std::int64_t feedback_round) {
    return static_cast<int>((feedback_round - 1) / problem_.batch_size %
                            problem_.get_pending_batch_count());
  };
  revealed_rewards_.resize(problem_.arm_count);
  for (int run_index = 0; run_index < std::ssize(arms_); ++run_index) {
    environment_->reveal_rewards(run_index, arms_[run_index], revealed_rewards_);
    revealed_rewards_[arms_[run_index]] = rewards_[run_index];
    const std::span<double> losses = pending_losses_[run_index].column(get_batch_column(round));
    for (int arm = 0; arm < problem_.arm_count; ++arm) losses[arm] += 1 - revealed_rewards_[arm];
    if (!has_arrivals()) continue;
    const std::span<double> arrived_losses =
        pending_losses_[run_index].column(get_batch_column(round - problem_.delay));
    learners_->observe(run_index, arrived_losses);
    std::ranges::fill(arrived_losses, 0);
  }
}

[[gnu::cold]] void BatchSimulation::deactivate_run(int run_index) {
  const std::size_t last_run_index = arms_.size() - 1;
  learners_->deactivate_run(run_index);
  environment_->deactivate_run(run_index);
  feedback_queue_.deactivate_run(run_index);
  if (!pending_losses_.empty()) remove_run(pending_losses_, run_index);
  for (std::size_t row = 0; std::cmp_less_equal(row, counted_arm_count_); ++row) {
    play_counts_[row * (last_run_index + 1) + run_index] =
        play_counts_[row * (last_run_index + 1) + last_run_index];
    for (std::size_t index = 0; index < last_run_index; ++index)
      play_counts_[row * last_run_index + index] = play_counts_[row * (last_run_index + 1) + index];
  }
  arms_.pop_back();
  rewards_.pop_back();
}

std::span<const double> BatchSimulation::get_play_counts(int arm) const {
  return {&play_counts_[arm * arms_.size()], arms_.size()};
}

std::span<const double> BatchSimulation::get_totals(Measure measure) const {
  return environment_->get_totals(measure);
}

void BatchSimulation::watch_round(std::int64_t round, Json& frame) {
  write_frame(play_watched_round(round), problem_, frame);
}

[[gnu::cold]] RoundRecord BatchSimulation::play_watched_round(std::int64_t round) {
  learners_->choose(static_cast<double>(round), arms_);
  RoundRecord round_record{.snapshot = learners_->inspect(),
                           .statistics = first_run_statistics_,
                           .pending_counts = feedback_queue_.count_pending(problem_.arm_count),
                           .played_arm = arms_.front()};
  if (const auto state = learners_->get_ftrl_state(); state && history_) {
    round_record.snapshot.write_frame = [round, state = *state, history = *history_](
                                            const ArmsRound& arms_round, Json& frame) {
      history.describe(round, state, arms_round, frame);
    };
  }
  finish_round(round);
  round_record.reward = rewards_.front();
  round_record.means = environment_->get_means(0);
  return round_record;
}

std::unique_ptr<Simulation> BatchSimulation::clone() const {
  return std::make_unique<BatchSimulation>(*this);
}

}  // namespace regretlab::bandit
