#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/bandit/environments/environment.hpp"
#include "core/bandit/learners/learners.hpp"
#include "core/bandit/model/arm_statistics.hpp"
#include "core/bandit/model/feedback_queue.hpp"
#include "core/bandit/model/frame.hpp"
#include "core/bandit/model/problem.hpp"
#include "core/bandit/simulation/weight_history.hpp"
#include "core/catalogue/family.hpp"
#include "core/numeric/linalg/dense.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::bandit {

inline constexpr int max_counted_arms = 16;

// The round loop for a run batch: the learners choose, the environment responds, and the learners
// update.
class BatchSimulation final : public Simulation {
 public:
  BatchSimulation(Problem problem, std::unique_ptr<LearnerBatch> learners,
                  std::unique_ptr<Environment> environment)
      : problem_(std::move(problem)),
        learners_(std::move(learners)),
        environment_(std::move(environment)),
        feedback_queue_(problem_.batch_size, problem_.delay) {}

  void start(std::span<const Key> run_keys) override;
  void play(std::int64_t first_round, std::int64_t last_round) override;
  bool run_partial_step() override { return learners_->run_partial_step(); }
  std::span<const double> get_totals(Measure measure) const override;
  void enable_play_counts() override {
    counted_arm_count_ = std::min(problem_.arm_count, max_counted_arms);
  }
  std::span<const double> get_play_counts(int arm) const override;
  void enable_watching() override { is_watched_ = true; }
  void watch_round(std::int64_t round, Json& frame) override;
  std::unique_ptr<Simulation> clone() const override;

  // The following methods are for a simulation that wraps this one.
  LearnerBatch& learners() const { return *learners_; }
  const Environment& environment() const { return *environment_; }
  RoundRecord play_watched_round(std::int64_t round);

  // Calls visit(arms, rewards) for each round whose rewards were just delivered to the learners.
  void for_each_arrival(auto visit) const {
    if (problem_.is_immediate()) return visit(std::span(arms_), std::span(rewards_));
    feedback_queue_.for_each_arrival(visit);
  }
  bool has_arrivals() const { return problem_.is_immediate() || feedback_queue_.has_arrivals(); }

  // See LearnerBatch::deactivate_run().
  void deactivate_run(int run_index);

 private:
  void finish_round(std::int64_t round);
  void reveal_losses(std::int64_t round);

  Problem problem_;
  ClonePtr<LearnerBatch> learners_;
  ClonePtr<Environment> environment_;
  std::vector<int> arms_;
  std::vector<double> rewards_;
  std::vector<ArmStatistics> first_run_statistics_;
  FeedbackQueue feedback_queue_;
  int counted_arm_count_ = 0;
  std::vector<double>
      play_counts_;  // One row of runs per counted arm, and one row for all other arms.
  // Under full feedback: for each run, a ring buffer with one column of losses per pending feedback
  // batch.
  std::vector<Matrix> pending_losses_;
  Vector revealed_rewards_;
  bool is_watched_ = false;
  std::optional<WeightHistory> history_;
};

}  // namespace regretlab::bandit
