#include "core/families/structured/history.hpp"

#include <limits>

#include "core/bandit/learners/arm_scorer.hpp"
#include "core/families/structured/frame.hpp"

namespace regretlab::structured {

LearnerHistory::LearnerHistory(std::shared_ptr<Structure> structure, Ties ties)
    : structure_(std::move(structure)),
      ties_(ties),
      unobserved_arms_(get_arm_count()),
      statistics_(get_arm_count()),
      means_(get_arm_count()),
      pulls_(get_arm_count()),
      weights_(get_arm_count()) {}

void LearnerHistory::add_reward(int arm, double reward) {
  statistics_[arm].add_reward(reward);
  set_statistics(arm, statistics_[arm]);
}

void LearnerHistory::set_statistics(int arm, const bandit::ArmStatistics& statistics) {
  if (pulls_[arm] == 0) unobserved_arms_.remove_arm(arm);
  statistics_[arm] = statistics;
  pulls_[arm] = statistics_[arm].pull_count;
  weights_[arm] = pulls_[arm] * structure_->reward_family().get_precision(arm);
  means_[arm] = statistics_[arm].mean();
}

int LearnerHistory::record_choice(int arm, std::string_view reason, bool is_exploration) {
  reason_ = reason;
  is_exploration_ = is_exploration;
  return arm;
}

int LearnerHistory::argmax(const std::function<double(int)>& compute_score, Rng& rng) {
  argmax_.clear();
  for (int arm = 0; arm < get_arm_count(); ++arm) argmax_.add_candidate(arm, compute_score(arm));
  return argmax_.pick_item(ties_, rng);
}

double LearnerHistory::compute_index(int arm, double exploration_level) const {
  if (pulls_[arm] == 0) return std::numeric_limits<double>::infinity();
  return structure_->reward_family().get_upper_bound(means_[arm],
                                                     exploration_level / weights_[arm]);
}

int LearnerHistory::choose_highest_index(double exploration_level,
                                         const std::function<bool(int)>& is_allowed,
                                         std::string_view reason, Rng& rng) {
  const auto compute_score = [&](int k) {
    return is_allowed(k) ? compute_index(k, exploration_level)
                         : -std::numeric_limits<double>::infinity();
  };
  const int arm = argmax(std::cref(compute_score), rng);
  return record_choice(arm, reason, means_[arm] < std::ranges::max(means_));
}

bandit::BeliefSnapshot LearnerHistory::inspect_averages() const {
  return bandit::inspect_averages(statistics_, reason_);
}

[[gnu::cold]] bandit::BeliefSnapshot LearnerHistory::inspect(
    std::optional<double> threshold) const {
  StructuredFrame::Details details{
      .pulls = pulls_, .explores = is_exploration_, .threshold = threshold};
  if (!has_unobserved_arms()) {
    Evidence evidence;
    evidence.fit_projection(*structure_, get_sample());
    evidence.find_alternative(*structure_, get_sample());
    details.evidence = std::min(evidence.log_likelihood_ratio, 1e300);
    details.leader = evidence.leader;
  }
  bandit::BeliefSnapshot snapshot = inspect_averages();
  snapshot.write_frame = make_frame_writer<StructuredFrame>(details);
  return snapshot;
}

void Evidence::fit_projection(Structure& structure, WeightedSample sample) {
  structure.project(sample, projection);
  leader = find_best_arm(projection);
  projection_cost = structure.compute_cost(sample, projection);
}

void Evidence::find_alternative(Structure& structure, WeightedSample sample) {
  log_likelihood_ratio =
      std::max(0.0, structure.find_best_response(sample, leader, alternative) - projection_cost);
}

}  // namespace regretlab::structured
