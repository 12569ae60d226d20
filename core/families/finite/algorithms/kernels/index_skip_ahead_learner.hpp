#pragma once

// While the leader is played, no competing arm's index exceeds its value at the end of the skip
// interval. The leader's index stays above that threshold as long as its average stays above a
// minimum. The plays are exactly those of round-by-round simulation.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/bandit/learners/arm_scorer.hpp"
#include "core/bandit/learners/kernels/skip_ahead.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// The leader's state at the start of a skip interval, and its pull count at the end.
struct LeadingArm {
  int arm;
  const ArmStatistics& statistics;
  double max_pull_count;
  double round_term;
  double index;
};

// An index depends on summarise() of the arm's statistics, and increases with `round_term`. While
// the leader's average is above compute_min_average(), its index is above the threshold.
template <class T>
concept IndexRule =
    requires(const T rule, const T::Arm arm, const LeadingArm& leading_arm, double round_term) {
      { rule.summarise(0, ArmStatistics{}) } -> std::same_as<typename T::Arm>;
      { rule.compute_round_term(1.0) } -> std::same_as<double>;
      { rule.compute_index(arm, round_term) } -> std::same_as<double>;
      { rule.compute_min_average(leading_arm, 1.0) } -> std::same_as<double>;
      { rule.make_belief(arm, round_term, 1.0) } -> std::same_as<ArmBelief>;
      { T::is_bayesian } -> std::convertible_to<bool>;
    };

// A rule with an expensive index returns its slope in `round_term` where it is concave, and
// otherwise NAN.
template <class T>
concept HasTangent =
    requires(const T rule, const T::Arm arm) { rule.compute_slope(arm, 1.0, 1.0); };

template <IndexRule Rule>
class IndexSkipAheadLearner : public SkipAheadLearner {
 public:
  IndexSkipAheadLearner(int arm_count, Rule rule, Ties ties)
      : rule_(std::move(rule)),
        unobserved_arms_(Rule::is_bayesian ? 0 : arm_count),
        arms_(arm_count),
        scorer_(arm_count, ties) {
    for (int arm = 0; Rule::is_bayesian && arm < arm_count; ++arm)
      arms_[arm].summary = rule_.summarise(arm, {});
  }

  SkipInterval choose_interval(double round, std::span<const ArmStatistics> statistics,
                               int previous_arm, PolicyRng& rng) override {
    if (previous_arm >= 0) update_summary(previous_arm, statistics[previous_arm]);
    const double round_term = rule_.compute_round_term(round);
    double max_index = previous_arm < 0 || !unobserved_arms_.empty()
                           ? -infinite_score
                           : compute_index(previous_arm, round_term);
    const auto compute_score = [&](int candidate_arm) {
      if (const double upper_bound = get_index_upper_bound(candidate_arm, round_term);
          !HasTangent<Rule> || upper_bound < max_index)
        return upper_bound;
      max_index = std::max(max_index, compute_index(candidate_arm, round_term));
      return compute_index(candidate_arm, round_term);
    };
    const int arm = scorer_.choose_arm(unobserved_arms_, compute_score, rng);
    if (arm != previous_arm || !unobserved_arms_.empty()) return {arm};
    const LeadingArm leading_arm{arm, statistics[arm],
                                 statistics[arm].pull_count + interval_length_, round_term,
                                 scorer_[arm]};
    return make_interval(
        round, arm, statistics[arm],
        rule_.compute_min_average(
            leading_arm,
            compute_threshold(arm, rule_.compute_round_term(round + interval_length_))));
  }

  void update_arm(int arm, const ArmStatistics& statistics) override {
    update_summary(arm, statistics);
  }

  [[gnu::cold]] BeliefSnapshot inspect(double round, std::span<const ArmStatistics> statistics,
                                       int arm) override {
    update_summary(arm, statistics[arm]);
    const double round_term = rule_.compute_round_term(round);
    const auto get_belief = [&](int candidate_arm) -> ArmBelief {
      if (statistics[candidate_arm].pull_count == 0 && !Rule::is_bayesian) return Unknown{};
      return rule_.make_belief(arms_[candidate_arm].summary, round_term,
                               compute_index(candidate_arm, round_term));
    };
    const bool has_unobserved = Rule::is_bayesian ? compute_index(arm, round_term) == infinite_score
                                                  : !unobserved_arms_.empty();
    return inspect_arms(
        static_cast<int>(arms_.size()), has_unobserved,
        Rule::is_bayesian ? quantile_labels : ScoreLabels{}, get_belief,
        [&](int candidate_arm) { return compute_index(candidate_arm, round_term); });
  }

  [[gnu::cold]] std::unique_ptr<SkipAheadLearner> clone() const override {
    return std::make_unique<IndexSkipAheadLearner>(*this);
  }

 protected:
  void update_summary(int arm_index, const ArmStatistics& statistics) {
    Arm& arm = arms_[arm_index];
    if (statistics.pull_count == arm.pull_count) return;
    if (arm.pull_count == 0 && !Rule::is_bayesian) unobserved_arms_.remove_arm(arm_index);
    arm = {rule_.summarise(arm_index, statistics), statistics.pull_count};
  }

  // Returns an upper bound on every competing arm's index, valid until the round term reaches
  // `end_term`.
  double compute_threshold(int leader, double end_term) {
    double threshold = std::numeric_limits<double>::lowest();
    for (int arm = 0; arm < std::ssize(arms_); ++arm) {
      if (arm != leader) threshold = std::max(threshold, get_index_upper_bound(arm, end_term));
    }
    return threshold;
  }

  // Returns an interval of interval_length_ rounds if the average is above `min_average`, and
  // otherwise of one round. The next length grows or shrinks accordingly.
  SkipInterval make_interval(double round, int arm, const ArmStatistics& statistics,
                             double min_average) {
    const bool is_above_minimum = statistics.mean() > min_average;
    const SkipInterval interval{
        arm, is_above_minimum ? static_cast<std::int64_t>(interval_length_) : 1, min_average};
    interval_length_ =
        std::clamp(is_above_minimum ? 2 * interval_length_ : std::floor(interval_length_ / 4), 4.0,
                   std::max(4.0, round));
    return interval;
  }

  struct Arm {
    Rule::Arm summary{};
    double pull_count = 0;
    double index = 0, cached_round_term = NAN, slope = NAN;
  };

  Rule rule_;
  UnobservedArms unobserved_arms_;
  std::vector<Arm> arms_;
  ArmScorer scorer_;
  double interval_length_ = 4;

 private:
  double compute_index(int arm_index, double round_term) {
    Arm& arm = arms_[arm_index];
    if constexpr (HasTangent<Rule>) {
      if (std::exchange(arm.cached_round_term, round_term) == round_term) return arm.index;
      arm.index = rule_.compute_index(arm.summary, round_term);
      arm.slope = rule_.compute_slope(arm.summary, round_term, arm.index);
      return arm.index;
    }
    return rule_.compute_index(arm.summary, round_term);
  }

  // Near cached_round_term, the tangent of a concave index is a tight upper bound.
  double get_index_upper_bound(int arm_index, double round_term) {
    if constexpr (HasTangent<Rule>) {
      const Arm& arm = arms_[arm_index];
      const double step = round_term - arm.cached_round_term;
      if (std::abs(step) < 2e-3 * round_term && arm.slope < infinite_score)
        return arm.index + arm.slope * step + 1e-11;
    }
    return compute_index(arm_index, round_term);
  }
};

// Returns the minimum average for which average + width(average) exceeds `threshold`. On any range
// of averages, `compute_width` must be smallest at an endpoint.
double solve_min_average(double threshold, auto compute_width) {
  const double min_width =
      std::min(compute_width(threshold), compute_width(threshold - compute_width(threshold)));
  return threshold - min_width * (1 - 1e-9) + 1e-11 * std::abs(threshold);
}

}  // namespace regretlab::finite
