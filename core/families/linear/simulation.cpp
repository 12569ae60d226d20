#include "core/families/linear/simulation.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/bandit/model/feedback_queue.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::linear {
namespace {

class LinearRun final : public Run {
 public:
  LinearRun(std::shared_ptr<const GroundTruth> truth, const Learner& prototype, Key run_key)
      : truth_(std::move(truth)),
        learner_(prototype.clone()),
        rng_(run_key.child(Purpose::policy)),
        instance_rng_(run_key.child(Purpose::instance)),
        theta_(truth_->draw_theta(instance_rng_)),
        region_(truth_->region),
        means_(truth_->actions.size()),
        pull_counts_(means_),
        action_(truth_->dimension),
        has_delayed_feedback_(truth_->get_max_pending_count() > 1),
        feedback_queue_(truth_->batch_size, truth_->delay) {
    if (has_delayed_feedback_) feedback_queue_.start(1);
    if (has_delayed_feedback_ && region_.kind != ActionSetKind::list)
      pending_actions_ = Matrix(truth_->dimension, truth_->get_max_pending_count());
    learner_->start(run_key);
    const int stream_count = region_.kind == ActionSetKind::list ? truth_->actions.size() : 1;
    noise_rngs_.reserve(stream_count);
    for (int arm = 0; arm < stream_count; ++arm)
      noise_rngs_.emplace_back(run_key.child(Purpose::rewards).child(arm));
    if (region_.kind == ActionSetKind::list) {
      update_means();
    } else if (region_.kind == ActionSetKind::fresh) {
      resampled_actions_ = truth_->actions;
    } else {
      region_.find_maximiser(theta_, Ties::first, instance_rng_, action_);
      best_mean_ = dot(action_, theta_);
      optimal_threshold_ = best_mean_ - score_tolerance * max_abs(action_) * max_abs(theta_);
    }
  }

  void play(std::int64_t first_round, std::int64_t last_round) override {
    for (std::int64_t round = first_round; round <= last_round; ++round) {
      choose_action(round);
      deliver_reward(draw_reward());
    }
  }

  // A round is one long dependency chain, so interleaving several runs adds instruction-level
  // parallelism.
  void play_all(std::span<const std::unique_ptr<Run>> runs, std::int64_t first_round,
                std::int64_t last_round) const override {
    constexpr std::size_t group_size = 4;
    for (std::size_t group_start = 0; group_start < runs.size(); group_start += group_size) {
      const auto run_group =
          runs.subspan(group_start, std::min(group_size, runs.size() - group_start));
      for (std::int64_t round = first_round; round <= last_round; ++round) {
        for (const auto& run : run_group) static_cast<LinearRun&>(*run).choose_action(round);
        for (const auto& run : run_group) {
          auto& linear_run = static_cast<LinearRun&>(*run);
          linear_run.deliver_reward(linear_run.draw_reward());
        }
      }
    }
  }

  [[gnu::cold]] void watch_round(std::int64_t round, Json& frame) override {
    choose_action(round);
    const double reward = draw_reward();
    const Vector pending_counts = has_delayed_feedback_ && pending_actions_.empty()
                                      ? feedback_queue_.count_pending(truth_->actions.size())
                                      : Vector();
    learner_->describe({*truth_, theta_, get_actions(), means_, pull_counts_, pending_counts, arm_,
                        get_played_action(), reward},
                       frame);
    deliver_reward(reward);
  }

  std::unique_ptr<Run> clone() const override { return std::make_unique<LinearRun>(*this); }

 private:
  // Empty for a continuous action set.
  const ActionList& get_actions() const {
    return region_.kind == ActionSetKind::fresh ? resampled_actions_ : truth_->actions;
  }

  VectorView get_played_action() const { return means_.empty() ? action_ : get_actions()[arm_]; }

  void update_means() {
    truth_->compute_means(get_actions(), theta_, means_);
    best_mean_ = std::ranges::max(means_);
    optimal_threshold_ = compute_tie_threshold(means_);
  }

  void choose_action(std::int64_t round) {
    if (means_.empty()) return learner_->choose_in_region(region_, rng_, action_);
    if (region_.kind == ActionSetKind::fresh) {
      resampled_actions_.resample_actions(instance_rng_);
      update_means();
    }
    arm_ = learner_->choose(static_cast<double>(round), get_actions(), rng_);
  }

  double draw_reward() {
    const double mean = means_.empty() ? dot(action_, theta_) : means_[arm_];
    const double reward =
        truth_->draw_reward(mean, noise_rngs_[region_.kind == ActionSetKind::list ? arm_ : 0]);
    const auto is_optimal = static_cast<double>(mean >= optimal_threshold_);
    totals[Measure::regret] += (1 - is_optimal) * (best_mean_ - mean);
    totals[Measure::reward] += reward;
    totals[Measure::optimal_plays] += is_optimal;
    return reward;
  }

  void deliver_reward(double reward) {
    if (has_delayed_feedback_) [[unlikely]] {
      return push_feedback(reward);
    }
    if (means_.empty()) return learner_->learn_from_action(action_, reward);
    if (region_.kind == ActionSetKind::list) pull_counts_[arm_] += 1;
    learner_->learn(get_actions(), arm_, reward);
  }

  // Queues `reward`. Unless the actions are a fixed list, it is tagged with the column of
  // `pending_actions_` that stores its action.
  [[gnu::noinline]] void push_feedback(double reward) {
    int action_index = arm_;
    if (!pending_actions_.empty()) {
      action_index = pending_column_ = (pending_column_ + 1) % pending_actions_.cols();
      std::ranges::copy(get_played_action(), pending_actions_.column(action_index).begin());
    }
    feedback_queue_.push_feedback({&action_index, 1}, {&reward, 1});
    feedback_queue_.for_each_arrival([this](std::span<const int> action_indices,
                                            VectorView rewards) {
      if (!pending_actions_.empty())
        return learner_->learn_from_action(pending_actions_.column(action_indices[0]), rewards[0]);
      pull_counts_[action_indices[0]] += 1;
      learner_->learn(get_actions(), action_indices[0], rewards[0]);
    });
  }

  std::shared_ptr<const GroundTruth> truth_;
  ClonePtr<Learner> learner_;
  PolicyRng rng_;
  Rng instance_rng_;
  std::vector<Rng> noise_rngs_;
  Vector theta_;
  Region region_;
  ActionList resampled_actions_;
  Vector means_;
  Vector pull_counts_;
  int arm_ = 0;
  Vector action_;
  bool has_delayed_feedback_;
  bandit::FeedbackQueue feedback_queue_;
  Matrix pending_actions_;
  int pending_column_ = 0;
  double best_mean_ = 0;
  double optimal_threshold_ = 0;  // The minimum mean that counts as optimal.
};

}  // namespace

std::unique_ptr<Run> start_run(std::shared_ptr<const GroundTruth> truth, const Learner& prototype,
                               Key run_key) {
  return std::make_unique<LinearRun>(std::move(truth), prototype, run_key);
}

}  // namespace regretlab::linear
