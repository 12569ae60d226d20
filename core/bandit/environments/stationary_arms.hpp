#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "core/bandit/environments/environment.hpp"
#include "core/bandit/environments/kernels/bernoulli_bit_stream.hpp"
#include "core/numeric/simd/lanes.hpp"

namespace regretlab::bandit {

// Writes one run's `means`.
using MeanSampler = std::function<void(Rng&, std::span<double> means)>;

// Arms whose means stay fixed within a run. Each arm has its own stream, so its j-th pull gives
// every policy the same reward. A reward is noise(arm, mean, rng).
template <class Noise>
class StationaryArms final : public Environment {
 public:
  StationaryArms(int arm_count, MeanSampler draw_means, Noise noise)
      : draw_means_(std::move(draw_means)),
        noise_(std::move(noise)),
        arm_count_(arm_count),
        means_(arm_count) {}

  void start(std::span<const Key> run_keys) override {
    arms_.clear();
    run_totals_.clear();
    round_ = 0;
    for (const Key run_key : run_keys) {
      Rng rng(run_key.child(Purpose::instance));
      draw_means_(rng, means_);
      const double best_mean = std::ranges::max(means_);
      run_totals_.push_back({.best_mean = best_mean});
      const Key reward_key = run_key.child(Purpose::rewards);
      for (std::size_t arm = 0; arm < means_.size(); ++arm) {
        const double gap = best_mean - means_[arm];
        arms_.push_back(
            {Rng(reward_key.child(arm)), means_[arm], Doubles(gap, gap == 0 ? 1.0 : 0.0)});
      }
    }
    totals_.resize(run_keys.size());
  }

  void respond(std::int64_t round, std::span<const int> arms, std::span<double> rewards) override {
    const int arm_count = arm_count_;
    round_ = round;
    Arm* run_arms = arms_.data();
    RunTotals* run_totals = run_totals_.data();
    double* reward = rewards.data();
    for (const int played_arm : arms) {
      Arm& arm = run_arms[played_arm];
      run_totals->reward += * reward++ = pull_arm(played_arm, arm);
      run_totals->regret_and_optimal += arm.gap_and_optimal;
      run_arms += arm_count;
      ++run_totals;
    }
  }

  [[gnu::cold]] void reveal_rewards(int run_index, int played_arm,
                                    std::span<double> rewards) override {
    for (int arm_index = 0; arm_index < std::ssize(rewards); ++arm_index) {
      Arm& arm = arms_[run_index * rewards.size() + arm_index];
      if (arm_index != played_arm) rewards[arm_index] = pull_arm(arm_index, arm);
    }
  }

  std::span<const double> get_totals(Measure measure) const override {
    const auto gather_totals = [&](auto get_total) {
      std::ranges::transform(run_totals_, totals_.begin(), get_total);
    };
    if (measure == Measure::regret) {
      gather_totals(
          [](const RunTotals& run_totals) { return run_totals.regret_and_optimal.first(); });
    } else if (measure == Measure::optimal_plays) {
      gather_totals([](const RunTotals& run_totals) {
        return std::bit_cast<std::array<double, 2>>(run_totals.regret_and_optimal)[1];
      });
    } else if (measure == Measure::reward) {
      gather_totals([](const RunTotals& run_totals) { return run_totals.reward; });
    } else {
      gather_totals([round_count = static_cast<double>(round_)](const RunTotals& run_totals) {
        return round_count * run_totals.best_mean - run_totals.reward;
      });
    }
    return totals_;
  }

  std::int64_t play_interval(int run_index, const SkipInterval& interval,
                             ArmStatistics& statistics) override {
    // Local copies can stay in registers.
    Arm arm = arms_[run_index * arm_count_ + interval.arm];
    ArmStatistics local_statistics = statistics;
    std::int64_t played_count = 0;
    do {
      local_statistics.add_reward(pull_arm(interval.arm, arm));
      ++played_count;
      if constexpr (is_bernoulli)
        played_count += arm.bit_stream.skip_ahead(
            arm.mean, arm.rng, interval, interval.round_count - played_count, local_statistics);
    } while (played_count < interval.round_count && interval.contains_average(local_statistics));
    arms_[run_index * arm_count_ + interval.arm] = arm;
    statistics = local_statistics;
    return played_count;
  }

  std::vector<double> get_means(int run_index) const override {
    std::vector<double> means(arm_count_);
    for (int arm = 0; arm < arm_count_; ++arm)
      means[arm] = arms_[run_index * arm_count_ + arm].mean;
    return means;
  }

  [[gnu::cold]] void deactivate_run(int run_index) override {
    remove_run(arms_, run_index, arm_count_);
    remove_run(run_totals_, run_index);
    totals_.pop_back();
  }

  std::unique_ptr<Environment> clone() const override {
    return std::make_unique<StationaryArms>(*this);
  }

 private:
  static constexpr bool is_bernoulli = std::is_same_v<Noise, BernoulliNoise>;

  struct Arm {
    Rng rng;
    double mean;
    Doubles gap_and_optimal;
    [[no_unique_address]] std::conditional_t<is_bernoulli, BernoulliBitStream, std::monostate>
        bit_stream;
  };

  struct RunTotals {
    Doubles regret_and_optimal{0.0};
    double reward = 0;
    double best_mean;
  };

  double pull_arm(int arm_index, Arm& arm) const {
    if constexpr (is_bernoulli) return arm.bit_stream.draw_reward(arm.mean, arm.rng);
    return noise_(arm_index, arm.mean, arm.rng);
  }

  MeanSampler draw_means_;
  Noise noise_;
  int arm_count_;
  std::vector<double> means_;
  std::vector<Arm> arms_;
  std::vector<RunTotals> run_totals_;
  std::int64_t round_ = 0;
  // Output buffer of get_totals().
  mutable std::vector<double> totals_;
};

}  // namespace regretlab::bandit
