#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/catalogue/parameter.hpp"

namespace regretlab::bandit {

// Appends the "batch" and "delay" parameters.
std::vector<Parameter> append_feedback_parameters(std::vector<Parameter> parameters);

// Ring buffer of pending (arm, reward) pairs for a run batch. They are released together after
// every `batch_size` rounds, and arrive `delay` rounds later.
class FeedbackQueue {
 public:
  FeedbackQueue(int batch_size, int delay)
      : batch_size_(batch_size), delay_(delay), row_count_(batch_size + delay) {}

  void start(std::size_t run_count) {
    row_stride_ = run_count_ = run_count;
    arms_.resize(row_count_ * run_count);
    rewards_.resize(row_count_ * run_count);
    latest_row_ = row_count_ - 1;
    rounds_until_arrival_ = row_count_;
  }

  // Call once per round.
  void push_feedback(std::span<const int> arms, std::span<const double> rewards) {
    latest_row_ = latest_row_ + 1 == row_count_ ? 0 : latest_row_ + 1;
    rounds_until_arrival_ = (rounds_until_arrival_ == 0 ? batch_size_ : rounds_until_arrival_) - 1;
    int* const row_arms = &arms_[latest_row_ * row_stride_];
    double* const row_rewards = &rewards_[latest_row_ * row_stride_];
    for (std::size_t run_index = 0; run_index < run_count_; ++run_index) {
      row_arms[run_index] = arms[run_index];
      row_rewards[run_index] = rewards[run_index];
    }
  }

  bool has_arrivals() const { return rounds_until_arrival_ == 0; }

  // Calls visit(arms, rewards) for each round whose rewards arrive now, oldest first.
  void for_each_arrival(auto visit) const {
    if (!has_arrivals()) return;
    for (int row = latest_row_, remaining_count = batch_size_; remaining_count > 0;
         --remaining_count) {
      row = row + 1 == row_count_ ? 0 : row + 1;
      visit(std::span(&arms_[row * row_stride_], run_count_),
            std::span(&rewards_[row * row_stride_], run_count_));
    }
  }

  // For each arm, the first run's pulls whose rewards have not arrived.
  std::vector<double> count_pending(int arm_count) const {
    std::vector<double> pending_counts(arm_count);
    const int round_count = has_arrivals() ? delay_ : row_count_ - rounds_until_arrival_;
    for (int age = 0; age < round_count; ++age)
      pending_counts[arms_[(latest_row_ - age + row_count_) % row_count_ * row_stride_]] += 1;
    return pending_counts;
  }

  // See LearnerBatch::deactivate_run().
  void deactivate_run(int run_index) {
    --run_count_;
    if (delay_ == 0 && has_arrivals()) return;
    for (std::size_t row_offset = 0; row_offset < arms_.size(); row_offset += row_stride_) {
      arms_[row_offset + run_index] = arms_[row_offset + run_count_];
      rewards_[row_offset + run_index] = rewards_[row_offset + run_count_];
    }
  }

 private:
  int batch_size_;
  int delay_;
  int row_count_;
  std::size_t row_stride_ = 0;
  std::size_t run_count_ = 0;
  int latest_row_ = 0;            // Ring buffer index of the latest round.
  int rounds_until_arrival_ = 0;  // 0 if a batch arrives in this round.
  std::vector<int> arms_;
  std::vector<double> rewards_;
};

}  // namespace regretlab::bandit
