#include "core/bandit/simulation/identification.hpp"

#include <algorithm>
#include <ranges>

#include "core/bandit/learners/arm_scorer.hpp"

namespace regretlab::bandit {
namespace {

constexpr std::array cumulative_measures{Measure::regret, Measure::reward, Measure::optimal_plays,
                                         Measure::realised_regret};

}  // namespace

[[gnu::cold]] void Identification::start(std::span<const Key> run_keys) {
  simulation_.start(run_keys);
  runs_.clear();
  run_indices_.clear();
  for (int slot = 0; slot < std::ssize(run_keys); ++slot) {
    const Vector means = simulation_.environment().get_means(slot);
    runs_.push_back({.tie_key = run_keys[slot].child(Purpose::evaluation),
                     .means = means,
                     .best_mean = std::ranges::max(means),
                     .slot = slot});
    run_indices_.push_back(slot);
  }
  screens_ = std::vector(run_keys.size(), StoppingScreen(prototype_rule_));
  round_ = 0;
  has_ended_ = false;
}

void Identification::play(std::int64_t first_round, std::int64_t last_round) {
  for (std::int64_t round = first_round; round <= last_round && !has_ended_; ++round) {
    simulation_.play(round, round);
    apply_stopping_rule(round);
  }
  round_ = last_round;
}

void Identification::apply_stopping_rule(std::int64_t round) {
  round_ = round;
  simulation_.for_each_arrival([this](std::span<const int> arms, std::span<const double> rewards) {
    for (std::size_t slot = 0; slot < arms.size(); ++slot)
      screens_[slot].add_reward(arms[slot], rewards[slot]);
  });
  if (history_) history_->record_round(round, screens_.front().rule());
  // Under a fixed budget no run is removed, but a policy's own test still determines its
  // recommendation.
  stopping_slots_.clear();
  const bool has_rule =
      simulation_.learners().find_stopped_runs(static_cast<double>(round), stopping_slots_);
  if (!problem_.goal.is_fixed_confidence()) return;
  has_own_rule_ = has_rule;
  if (!has_own_rule_ && simulation_.has_arrivals()) {
    for (int slot = 0; slot < std::ssize(screens_); ++slot) {
      const auto identified_arm = screens_[slot].find_identified_arm();
      if (!identified_arm) continue;
      runs_[run_indices_[slot]].recommended_arm = *identified_arm;
      runs_[run_indices_[slot]].recommendation_round = round;
      stopping_slots_.push_back(slot);
    }
  }
  for (const int slot : std::views::reverse(stopping_slots_)) stop_run(slot);
}

[[gnu::cold]] void Identification::stop_run(int slot) {
  RunState& run = runs_[run_indices_[slot]];
  get_recommendation(run);
  run.removal_round = round_;
  const ActiveArmSet* active_arms = simulation_.learners().get_active_arms(slot);
  run.has_stopped = active_arms == nullptr || !active_arms->is_undecided();
  for (const Measure measure : cumulative_measures)
    run.totals[measure] = simulation_.get_totals(measure)[slot];
  for (int arm = 0; arm < counted_arm_count_; ++arm)
    run.play_counts.push_back(simulation_.get_play_counts(arm)[slot]);
  // The last run is not removed, since it may be watched.
  has_ended_ = run_indices_.size() == 1;
  if (has_ended_) return;
  runs_[run_indices_.back()].slot = slot;
  simulation_.deactivate_run(slot);
  remove_run(run_indices_, slot);
  remove_run(screens_, slot);
}

// Ties are broken with a new stream for each round, so that a query does not affect later results.
int Identification::get_recommendation(const RunState& run) const {
  if (!run.removal_round && std::exchange(run.recommendation_round, round_) != round_) {
    Rng rng(run.tie_key.child(round_));
    const LearnerBatch& learners = simulation_.learners();
    const std::optional<int> policy_recommendation = learners.recommend(run.slot, rng);
    run.recommended_arm = policy_recommendation ? *policy_recommendation
                                                : screens_[run.slot].rule().recommend(
                                                      learners.get_active_arms(run.slot), rng);
  }
  return run.recommended_arm;
}

std::span<const double> Identification::get_totals(Measure measure) const {
  const bool is_cumulative = std::ranges::contains(cumulative_measures, measure);
  const auto batch_totals =
      is_cumulative ? simulation_.get_totals(measure) : std::span<const double>{};
  const auto compute_total = [&](const RunState& run) -> double {
    const bool has_stopped = run.has_stopped;
    if (is_cumulative && !run.removal_round) return batch_totals[run.slot];
    const auto rounds_since_removal =
        static_cast<double>(round_ - run.removal_round.value_or(round_));
    if (measure == Measure::samples) return static_cast<double>(round_) - rounds_since_removal;
    if (measure == Measure::undecided) return run.removal_round && !has_stopped;
    if (measure == Measure::stopped) return has_stopped;
    const double mean = run.means[get_recommendation(run)];
    const bool is_right = mean == run.best_mean;
    switch (measure) {
      case Measure::wrong:
        return !is_right;
      case Measure::simple_regret:
        return run.best_mean - mean;
      case Measure::right_stop:
        return has_stopped && is_right;
      case Measure::wrong_stop:
        return has_stopped && !is_right;
      case Measure::reward:
        return run.totals[measure] + rounds_since_removal * mean;
      case Measure::optimal_plays:
        return run.totals[measure] + (is_right ? rounds_since_removal : 0);
      default:
        return run.totals[measure] + rounds_since_removal * (run.best_mean - mean);
    }
  };
  totals_.resize(runs_.size());
  std::ranges::transform(runs_, totals_.begin(), compute_total);
  return totals_;
}

void Identification::enable_play_counts() {
  simulation_.enable_play_counts();
  counted_arm_count_ = std::min(problem_.arm_count, max_counted_arms);
}

std::span<const double> Identification::get_play_counts(int arm) const {
  totals_.resize(runs_.size());
  std::ranges::transform(runs_, totals_.begin(), [&](const RunState& run) {
    if (!run.removal_round) return simulation_.get_play_counts(arm)[run.slot];
    return run.play_counts[arm] +
           (arm == run.recommended_arm ? static_cast<double>(round_ - *run.removal_round) : 0);
  });
  return totals_;
}

void Identification::enable_watching() {
  simulation_.enable_watching();
  history_.emplace();
}

[[gnu::cold]] void Identification::watch_round(std::int64_t round, Json& frame) {
  const RunState& run = runs_.front();
  RoundRecord round_record;
  if (has_ended_) {
    round_ = round;
    const std::vector<ArmStatistics>& statistics = screens_.front().rule().statistics();
    round_record = {.snapshot = inspect_averages(
                        statistics, run.has_stopped ? "it is the answer" : undecided_reason),
                    .statistics = statistics,
                    .played_arm = run.recommended_arm,
                    .reward = run.means[run.recommended_arm],
                    .means = run.means};
  } else {
    round_record = simulation_.play_watched_round(round);
    apply_stopping_rule(round);
  }
  round_record.describe_search = [this](const std::vector<int>& arms) {
    return describe_search(arms);
  };
  write_frame(round_record, problem_, frame);
}

[[gnu::cold]] Search Identification::describe_search(const std::vector<int>& arms) const {
  const RunState& run = runs_.front();
  const StoppingRule& rule = screens_.front().rule();
  const int recommended_arm = get_recommendation(run);
  Search search{.recommended = recommended_arm,
                .is_right = run.means[recommended_arm] == run.best_mean,
                .stopped_at = run.removal_round,
                .is_undecided = run.removal_round && !run.has_stopped,
                .has_ended = run.removal_round && *run.removal_round < round_,
                .has_own_rule = has_own_rule_};
  const auto characteristic_time = solve_time_(run.means);
  if (characteristic_time) search.optimal_shares.emplace();
  const ActiveArmSet* active_arms = simulation_.learners().get_active_arms(0);
  for (const int arm : arms) {
    search.shares.push_back(rule.statistics()[arm].pull_count / std::max(rule.reward_count(), 1.0));
    if (characteristic_time) search.optimal_shares->push_back(characteristic_time->weights[arm]);
    if (active_arms != nullptr && !active_arms->contains(arm)) search.eliminated.push_back(arm);
  }
  history_.value_or(EvidenceHistory{})
      .describe(run.removal_round.value_or(round_), rule, arms, search);
  return search;
}

[[gnu::cold]] std::unique_ptr<Simulation> Identification::clone() const {
  return std::make_unique<Identification>(*this);
}

}  // namespace regretlab::bandit
