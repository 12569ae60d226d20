#include "core/bandit/simulation/kernels/skip_ahead_simulation.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/bandit/model/frame.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::bandit {
namespace {

class SkipAheadSimulation final : public Simulation {
 public:
  SkipAheadSimulation(Problem problem, std::shared_ptr<const SkipAheadLearner> prototype,
                      std::function<PolicyRng(Key)> create_rng,
                      std::unique_ptr<Environment> environment)
      : problem_(std::move(problem)),
        prototype_(std::move(prototype)),
        create_rng_(std::move(create_rng)),
        environment_(std::move(environment)) {}

  [[gnu::cold]] void start(std::span<const Key> run_keys) override {
    environment_->start(run_keys);
    runs_.clear();
    for (const Key key : run_keys) {
      Vector means = environment_->get_means(static_cast<int>(runs_.size()));
      const double best_mean = std::ranges::max(means);
      runs_.push_back({ClonePtr(prototype_->clone()), create_rng_(key.child(Purpose::policy)),
                       std::vector<ArmStatistics>(problem_.arm_count), std::move(means),
                       best_mean});
      if (is_batched()) runs_.back().delivered_statistics = runs_.back().statistics;
    }
  }

  void play(std::int64_t first_round, std::int64_t last_round) override {
    for (int run_index = 0; RunState& run : runs_) {
      for (std::int64_t round = first_round; round <= last_round;) {
        renew_interval(round, run);
        round += is_batched() ? play_in_batch(run_index, run, last_round - round + 1)
                              : play_interval(run_index, run, run.interval, last_round - round + 1);
      }
      ++run_index;
    }
  }

  std::span<const double> get_totals(Measure measure) const override {
    totals_.clear();
    for (const RunState& run : runs_) {
      double total = 0;
      for (int arm = 0; const ArmStatistics& statistics : run.statistics) {
        const double gap = run.best_mean - run.means[arm++];
        if (measure == Measure::regret) total += statistics.pull_count * gap;
        if (measure == Measure::optimal_plays && gap == 0) total += statistics.pull_count;
        if (measure == Measure::reward) total += statistics.sum;
        if (measure == Measure::realised_regret)
          total += statistics.pull_count * run.best_mean - statistics.sum;
      }
      totals_.push_back(total);
    }
    return totals_;
  }

  std::span<const double> get_play_counts(int arm) const override {
    totals_.clear();
    for (const RunState& run : runs_) totals_.push_back(run.statistics[arm].pull_count);
    return totals_;
  }

  [[gnu::cold]] void watch_round(std::int64_t round, Json& frame) override {
    RunState& run = runs_.front();
    renew_interval(round, run);
    const int arm = run.interval.arm;
    RoundRecord round_record{.snapshot = run.learner->clone()->inspect(
                                 static_cast<double>(round), get_visible_statistics(run), arm),
                             .statistics = get_visible_statistics(run),
                             .played_arm = arm,
                             .means = run.means};
    for (int arm_index = 0; arm_index < problem_.arm_count; ++arm_index)
      round_record.pending_counts.push_back(run.statistics[arm_index].pull_count -
                                            round_record.statistics[arm_index].pull_count);
    ArmStatistics round_statistics;
    environment_->clone()->play_interval(0, {arm}, round_statistics);
    round_record.reward = round_statistics.sum;
    is_batched() ? play_in_batch(0, run, 1) : play_interval(0, run, {arm}, 1);
    write_frame(round_record, problem_, frame);
  }

  [[gnu::cold]] std::unique_ptr<Simulation> clone() const override {
    return std::make_unique<SkipAheadSimulation>(*this);
  }

 private:
  struct RunState {
    ClonePtr<SkipAheadLearner> learner;
    PolicyRng rng;
    std::vector<ArmStatistics> statistics;
    Vector means;
    double best_mean;
    SkipInterval interval{.round_count = 0};  // The remainder of the current interval.
    // With batched feedback: the delivered statistics, and the current batch's round count and
    // played arms.
    std::vector<ArmStatistics> delivered_statistics;
    int batch_round_count = 0;
    std::vector<int> batch_arms;
  };

  bool is_batched() const { return problem_.batch_size > 1; }
  const std::vector<ArmStatistics>& get_visible_statistics(const RunState& run) const {
    return is_batched() ? run.delivered_statistics : run.statistics;
  }

  void renew_interval(std::int64_t round, RunState& run) const {
    SkipInterval& interval = run.interval;
    if (interval.round_count > 0 &&
        interval.contains_average(get_visible_statistics(run)[interval.arm]))
      return;
    interval = run.learner->choose_interval(static_cast<double>(round), get_visible_statistics(run),
                                            interval.arm, run.rng);
    if (run.batch_round_count > 0) run.batch_arms.push_back(interval.arm);
  }

  std::int64_t play_interval(int run_index, RunState& run, SkipInterval interval,
                             std::int64_t max_rounds) {
    interval.round_count = std::min(interval.round_count, max_rounds);
    const std::int64_t played_count =
        environment_->play_interval(run_index, interval, run.statistics[interval.arm]);
    run.interval.round_count -= played_count;
    return played_count;
  }

  // No feedback arrives within a batch, so the interval's limits cannot be crossed. An interval
  // continues past the batch only if it covered the whole batch.
  std::int64_t play_in_batch(int run_index, RunState& run, std::int64_t max_rounds) {
    const int arm = run.interval.arm;
    if (run.batch_round_count == 0) run.batch_arms.assign(1, arm);
    const std::int64_t played_count = play_interval(
        run_index, run, {arm, run.interval.round_count},
        std::min<std::int64_t>(max_rounds, problem_.batch_size - run.batch_round_count));
    run.batch_round_count += static_cast<int>(played_count);
    if (run.batch_round_count < problem_.batch_size) return played_count;
    run.batch_round_count = 0;
    for (const int batch_arm : run.batch_arms) {
      if (run.delivered_statistics[batch_arm].pull_count == run.statistics[batch_arm].pull_count)
        continue;
      run.delivered_statistics[batch_arm] = run.statistics[batch_arm];
      if (run.batch_arms.size() > 1) run.learner->update_arm(batch_arm, run.statistics[batch_arm]);
    }
    if (run.batch_arms.size() > 1) run.interval.round_count = 0;
    return played_count;
  }

  Problem problem_;
  std::shared_ptr<const SkipAheadLearner> prototype_;
  std::function<PolicyRng(Key)> create_rng_;
  ClonePtr<Environment> environment_;
  std::vector<RunState> runs_;
  mutable Vector totals_;
};

}  // namespace

std::unique_ptr<Simulation> make_skip_ahead_simulation(
    Problem problem, std::shared_ptr<const SkipAheadLearner> prototype,
    std::function<PolicyRng(Key)> create_rng, std::unique_ptr<Environment> environment) {
  return std::make_unique<SkipAheadSimulation>(std::move(problem), std::move(prototype),
                                               std::move(create_rng), std::move(environment));
}

}  // namespace regretlab::bandit
