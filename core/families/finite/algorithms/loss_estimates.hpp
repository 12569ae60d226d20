#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "core/families/finite/policy.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab::finite {

// Unbiased estimates of each arm's total loss. Under bandit feedback the played arm's loss, 1 -
// reward, is divided by its probability. Under full feedback the totals are exact.
class LossEstimates {
 public:
  LossEstimates(int arm_count, Feedback feedback)
      : feedback_(feedback), totals_(arm_count), statistics_(arm_count) {}

  Feedback feedback() const { return feedback_; }
  const std::vector<double>& totals() const { return totals_; }

  // Call on each choice. Importance weights are queued, since feedback may be delayed. The cap,
  // which only a rounding error in the draw can reach, keeps every total finite.
  void push_weight(double weight) {
    if (queue_end_ == std::ssize(weights_)) [[unlikely]] {
      grow_queue();
    }
    weights_[queue_end_++] = std::min(weight, feedback_ == Feedback::full ? 0 : 1e100);
  }

  void learn(int arm, double reward) {
    // A reward with no queued weight is treated as coming from a uniform choice.
    const double weight =
        queue_start_ < queue_end_ ? weights_[queue_start_++] : static_cast<double>(totals_.size());
    if (queue_start_ == queue_end_) queue_start_ = queue_end_ = 0;
    statistics_[arm].add_reward(reward);
    totals_[arm] += (1 - reward) * weight;
  }

  void observe(std::span<const double> losses) { add_scaled(totals_, 1, losses); }

  BeliefSnapshot inspect(std::string_view reason) const {
    BeliefSnapshot snapshot{.beliefs = std::vector<ArmBelief>(statistics_.size()),
                            .reason = reason};
    std::ranges::transform(statistics_, snapshot.beliefs.begin(), make_average_belief);
    return snapshot;
  }

 private:
  // With delayed feedback the queue never empties, so consumed weights are discarded to free space.
  [[gnu::noinline]] void grow_queue() {
    if (2 * queue_start_ <= queue_end_) return weights_.push_back(0);
    std::ranges::copy(std::span(weights_).subspan(queue_start_), weights_.begin());
    queue_end_ -= std::exchange(queue_start_, 0);
  }

  Feedback feedback_;
  std::vector<double> totals_;
  std::vector<ArmStatistics> statistics_;
  std::vector<double> weights_;
  int queue_end_ = 0;
  int queue_start_ = 0;
};

}  // namespace regretlab::finite
