#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include "core/bandit/stopping/stopping_rule.hpp"

namespace regretlab::bandit {

// Stops exactly when the rule would if it were evaluated after every reward, but evaluates it
// rarely. It stores the last failed test, and computes an upper bound on that test's evidence in
// constant time.
//
// - Two arms: d(x, p) <= (x - p)^2/(2v), for the smaller v of the variances at their two averages.
//   That rules out stopping as long as no third arm is above both.
// - A structure: the evidence for the last leader is at most the cost of the last alternative, and
//   for any other arm at most the cost of the last maximum-likelihood means.
class StoppingScreen {
 public:
  explicit StoppingScreen(StoppingRule rule)
      : rule_(std::move(rule)), is_structured_(rule_.config().oracle) {}

  const StoppingRule& rule() const { return rule_; }

  void add_reward(int arm, double reward) {
    rule_.add_reward(arm, reward);
    if (is_structured_) [[unlikely]] {
      update_costs(arm);
    } else if (arm != failed_test_.leader && arm != failed_test_.challenger) {
      other_mean_bound_ = std::max(other_mean_bound_, rule_.statistics()[arm].mean());
    }
  }

  std::optional<int> find_identified_arm() {
    if (compute_evidence_bound() < failed_test_.level.minimum * (1 - 1e-9)) return std::nullopt;
    return evaluate_rule();
  }

 private:
  static constexpr double no_bound = std::numeric_limits<double>::infinity();

  struct Costs {
    double alternative = 0;
    double projection = 0;
  };

  double compute_evidence_bound() const {
    if (is_structured_) return std::max(total_costs_.alternative, total_costs_.projection);
    if (failed_test_.challenger < 0) return no_bound;
    const RewardFamily& reward_family = rule_.config().reward_family;
    const ArmStatistics& leader = rule_.statistics()[failed_test_.leader];
    const ArmStatistics& challenger = rule_.statistics()[failed_test_.challenger];
    if (challenger.pull_count == 0) return 0;
    const double a = leader.mean();
    const double b = challenger.mean();
    if (other_mean_bound_ > std::max(a, b)) return no_bound;
    if (a == b) return 0;
    const double leader_weight =
        leader.pull_count * reward_family.get_precision(failed_test_.leader);
    const double challenger_weight =
        challenger.pull_count * reward_family.get_precision(failed_test_.challenger);
    return (a - b) * (a - b) * leader_weight * challenger_weight /
           (2 * (leader_weight + challenger_weight) *
            std::min(reward_family.compute_variance(a), reward_family.compute_variance(b)));
  }

  [[gnu::noinline]] void update_costs(int arm) {
    const ArmStatistics& statistics = rule_.statistics()[arm];
    if (costs_.empty() || statistics.pull_count == 0) return;
    const RewardFamily& reward_family = rule_.config().reward_family;
    const auto compute_cost = [&](const Vector& means) {
      return std::min(1e6, statistics.pull_count * reward_family.get_precision(arm) *
                               reward_family.compute_divergence(statistics.mean(), means[arm]));
    };
    const Costs updated_costs{compute_cost(alternative_means_), compute_cost(projected_means_)};
    total_costs_.alternative += updated_costs.alternative - costs_[arm].alternative;
    total_costs_.projection += updated_costs.projection - costs_[arm].projection;
    costs_[arm] = updated_costs;
  }

  [[gnu::noinline]] std::optional<int> evaluate_rule() {
    failed_test_ = rule_.find_weakest_test();
    if (failed_test_.get_margin() > 0) return failed_test_.leader;
    const auto& statistics = rule_.statistics();
    other_mean_bound_ = -no_bound;
    if (is_structured_) {
      alternative_means_ = rule_.alternative_means();
      projected_means_ = rule_.projected_means();
      costs_.assign(statistics.size(), {});
      total_costs_ = {1e-4, 1e-4};  // Covers rounding, and the 1e-9 weights of unobserved arms.
    }
    for (int arm = 0; arm < std::ssize(statistics); ++arm) {
      if (is_structured_) update_costs(arm);
      if (arm != failed_test_.leader && arm != failed_test_.challenger &&
          statistics[arm].pull_count > 0)
        other_mean_bound_ = std::max(other_mean_bound_, statistics[arm].mean());
    }
    return std::nullopt;
  }

  StoppingRule rule_;
  bool is_structured_;
  StoppingRule::GlrTestResult failed_test_;
  double other_mean_bound_ =
      no_bound;  // Upper bound on the averages of the arms outside failed_test_.
  Vector alternative_means_, projected_means_;
  std::vector<Costs> costs_;
  Costs total_costs_;
};

}  // namespace regretlab::bandit
