#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "core/bandit/environments/stationary_arms.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// Updates one run's `means` from the previous round to `round`. Returns false if they are
// unchanged.
using MeanUpdate = std::function<bool(std::int64_t round, std::span<double> means, Rng&)>;

// Arms whose means change, in the same way for every policy. Regret is against each round's best.
class ChangingArms final : public Environment {
 public:
  using Noise = std::function<double(int arm, double mean, Rng&)>;

  ChangingArms(int arm_count, MeanSampler draw_means, Noise noise, MeanUpdate update_means)
      : arm_count_(arm_count),
        draw_means_(std::move(draw_means)),
        noise_(std::move(noise)),
        update_means_(std::move(update_means)) {}

  void start(std::span<const Key> run_keys) override {
    runs_.clear();
    for (const Key key : run_keys) {
      RunState& run = runs_.emplace_back(RunState{.change_rng = Rng(key.child(Purpose::change)),
                                                  .means = std::vector<double>(arm_count_)});
      Rng rng(key.child(Purpose::instance));
      draw_means_(rng, run.means);
      run.best_mean = std::ranges::max(run.means);
      for (int arm = 0; arm < arm_count_; ++arm)
        run.reward_rngs.emplace_back(key.child(Purpose::rewards).child(arm));
    }
    for (auto& run_totals : totals_.values) run_totals.assign(run_keys.size(), 0);
  }

  void respond(std::int64_t round, std::span<const int> arms, std::span<double> rewards) override {
    for (std::size_t run_index = 0; run_index < arms.size(); ++run_index) {
      RunState& run = runs_[run_index];
      if (round > 1 && update_means_(round, run.means, run.change_rng))
        run.best_mean = std::ranges::max(run.means);
      const double mean = run.means[arms[run_index]];
      rewards[run_index] = noise_(arms[run_index], mean, run.reward_rngs[arms[run_index]]);
      totals_[Measure::regret][run_index] += run.best_mean - mean;
      totals_[Measure::reward][run_index] += rewards[run_index];
      totals_[Measure::optimal_plays][run_index] += mean == run.best_mean ? 1 : 0;
      totals_[Measure::realised_regret][run_index] += run.best_mean - rewards[run_index];
    }
  }

  void reveal_rewards(int run_index, int played_arm, std::span<double> rewards) override {
    for (int arm = 0; arm < arm_count_; ++arm) {
      if (arm != played_arm)
        rewards[arm] = noise_(arm, runs_[run_index].means[arm], runs_[run_index].reward_rngs[arm]);
    }
  }

  std::span<const double> get_totals(Measure measure) const override { return totals_[measure]; }
  std::vector<double> get_means(int run_index) const override { return runs_[run_index].means; }
  std::unique_ptr<Environment> clone() const override {
    return std::make_unique<ChangingArms>(*this);
  }

 private:
  struct RunState {
    Rng change_rng;
    std::vector<double> means;
    double best_mean = 0;
    std::vector<Rng> reward_rngs;
  };

  int arm_count_;
  MeanSampler draw_means_;
  Noise noise_;
  MeanUpdate update_means_;
  std::vector<RunState> runs_;
  MeasureMap<std::vector<double>> totals_;
};

}  // namespace regretlab::finite
