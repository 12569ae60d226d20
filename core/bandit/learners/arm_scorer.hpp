#pragma once

#include <string_view>
#include <vector>

#include "core/bandit/learners/unobserved_arms.hpp"
#include "core/bandit/model/arm_statistics.hpp"
#include "core/bandit/model/belief_snapshot.hpp"
#include "core/numeric/argmax/argmax.hpp"

namespace regretlab::bandit {

inline ArmBelief make_average_belief(const ArmStatistics& statistics) {
  return statistics.pull_count > 0 ? ArmBelief(Point{statistics.mean()}) : Unknown{};
}

inline BeliefSnapshot inspect_averages(const std::vector<ArmStatistics>& arm_statistics,
                                       std::string_view reason) {
  BeliefSnapshot snapshot{.reason = reason};
  for (const ArmStatistics& statistics : arm_statistics)
    snapshot.beliefs.push_back(make_average_belief(statistics));
  return snapshot;
}

// Returns the interval from the reflection of `index` about the average up to `index`.
inline ArmBelief make_symmetric_interval(const ArmStatistics& statistics, double index) {
  if (statistics.pull_count == 0) return Unknown{};
  return Interval{
      .low = 2 * statistics.mean() - index, .estimate = statistics.mean(), .high = index};
}

// The watch view's labels for a policy's scores. Scores are drawn only if `score_name` is not
// empty.
struct ScoreLabels {
  std::string_view score_name = "index";
  std::string_view reason = "its index was the highest";
};

inline constexpr ScoreLabels draw_labels{.score_name = "draw",
                                         .reason = "its draw was the highest"};
inline constexpr ScoreLabels quantile_labels{.score_name = "quantile",
                                             .reason = "its quantile was the highest"};
inline constexpr ScoreLabels evidence_labels{.score_name = "",
                                             .reason = "the evidence against it was the weakest"};

// Collects get_belief(arm) for every arm, and get_score(arm) unless `has_unobserved`.
[[gnu::cold]] BeliefSnapshot inspect_arms(int arm_count, bool has_unobserved, ScoreLabels labels,
                                          const auto& get_belief, const auto& get_score) {
  BeliefSnapshot snapshot{.score_name = labels.score_name,
                          .reason = has_unobserved ? UnobservedArms::reason : labels.reason};
  for (int arm = 0; arm < arm_count; ++arm) {
    snapshot.beliefs.emplace_back(get_belief(arm));
    if (!has_unobserved && !labels.score_name.empty()) snapshot.scores.push_back(get_score(arm));
  }
  return snapshot;
}

// Scores every arm in double precision, and picks the highest.
class ArmScorer {
 public:
  ArmScorer(int arm_count, Ties ties) : ties_(ties), scores_(arm_count) {}

  [[gnu::always_inline]] int argmax(auto get_score, Rng& rng) {
    leaders_.clear();
    for (int arm = 0; double& stored_score : scores_) {
      stored_score = get_score(arm);
      leaders_.add_candidate(arm++, stored_score);
    }
    return leaders_.pick_item(ties_, rng);
  }

  // Returns an unobserved arm while there is one, and otherwise argmax(score).
  [[gnu::always_inline]] int choose_arm(const UnobservedArms& unobserved_arms, auto get_score,
                                        Rng& rng) {
    has_unobserved_ = !unobserved_arms.empty();
    return has_unobserved_ ? unobserved_arms.choose_arm(ties_, rng) : argmax(get_score, rng);
  }

  double operator[](int arm) const { return scores_[arm]; }

  BeliefSnapshot inspect(ScoreLabels labels, const auto& get_belief) const {
    return inspect_arms(static_cast<int>(scores_.size()),
                        has_unobserved_ || leaders_.best_score() == infinite_score, labels,
                        get_belief, [this](int arm) { return scores_[arm]; });
  }

 private:
  Ties ties_;
  bool has_unobserved_ = false;
  std::vector<double> scores_;
  Argmax leaders_;
};

// Each arm's statistics, for a policy that pulls every arm once first.
struct ArmObservations {
  std::vector<ArmStatistics> per_arm;
  UnobservedArms unobserved;

  explicit ArmObservations(int arm_count) : per_arm(arm_count), unobserved(arm_count) {}

  const ArmStatistics& operator[](int arm) const { return per_arm[arm]; }

  void add_reward(int arm, double reward) {
    if (per_arm[arm].pull_count == 0) unobserved.remove_arm(arm);
    per_arm[arm].add_reward(reward);
  }
};

}  // namespace regretlab::bandit
