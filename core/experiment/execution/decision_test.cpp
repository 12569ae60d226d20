#include "core/experiment/execution/decision_test.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace regretlab {
namespace {

// An outcome is in one probability bin, in the event of its arm, and in two of the named events.
constexpr std::array probability_edges{0.0, 0.01, 0.05, 0.15, 0.35, 0.65, 0.85, 0.95, 0.99, 1.0};
constexpr int bin_count = probability_edges.size() - 1;
constexpr int tested_arm_count = 8;
constexpr std::array named_events{Deviation::Event::repeat, Deviation::Event::switch_arm,
                                  Deviation::Event::most_pulled, Deviation::Event::less_pulled};
constexpr int first_named_event = bin_count + tested_arm_count;
constexpr int event_count = first_named_event + named_events.size();

// Each event is counted in each of these windows, whose ends are fractions of the horizon.
constexpr std::array<std::pair<double, double>, 4> round_windows{
    {{0, 1}, {0, 0.125}, {0, 0.5}, {0.5, 1}}};
constexpr int cell_count = event_count * round_windows.size();

// λ is ±2^j for j from -7 to 2.
constexpr int min_exponent = -7;
constexpr int exponent_count = 10;

std::pair<double, double> find_window_rounds(std::size_t window_index, std::int64_t horizon) {
  const auto [start_fraction, end_fraction] = round_windows[window_index];
  const auto round_count = static_cast<double>(horizon);
  return {std::ceil(start_fraction * round_count) + 1, std::ceil(end_fraction * round_count)};
}

// Returns the maximum over λ of λO - (e^λ - 1)E, with E moved towards O by the fraction
// `tolerance`.
double compute_log_evidence(double observed_count, double expected_count, double tolerance) {
  double max_log_evidence = 0;
  for (int exponent = min_exponent; exponent < min_exponent + exponent_count; ++exponent) {
    for (const double sign : {1.0, -1.0}) {
      const double lambda = std::ldexp(sign, exponent);
      const double allowed_count = (1 + sign * tolerance) * expected_count;
      max_log_evidence =
          std::max(max_log_evidence, lambda * observed_count - std::expm1(lambda) * allowed_count);
    }
  }
  return max_log_evidence;
}

Deviation describe_event(int event_index) {
  if (event_index >= first_named_event)
    return {.event = named_events[event_index - first_named_event]};
  if (event_index >= bin_count)
    return {.event = Deviation::Event::arm, .low = 1.0 * (event_index - bin_count)};
  return {.event = Deviation::Event::probability,
          .low = probability_edges[event_index],
          .high = probability_edges[event_index + 1]};
}

}  // namespace

DecisionTest::DecisionTest(std::int64_t horizon, double tolerance)
    : horizon_(horizon), tolerance_(tolerance), record_{.event_counts = Vector(2UL * cell_count)} {}

void DecisionTest::start_run(std::int64_t run_index, Key run_key,
                             std::unique_ptr<Follower> follower) {
  run_index_ = run_index;
  follower_ = record_.violation ? nullptr : std::move(follower);
  rng_ = Rng(run_key.child(Purpose::evaluation).child(Purpose::policy));
  script_id_.reset();
  pull_counts_.clear();
  previous_arm_ = most_pulled_arm_ = -1;
}

void DecisionTest::observe_choice(int script_id, double round, VectorView round_input, int arm) {
  if (!script_id_) script_id_ = script_id;
  if (!follower_ || script_id != script_id_) return;
  if (const auto decision = follower_->decide(round, round_input, tolerance_, rng_))
    test_choice(*decision, round, arm);
  if (arm >= std::ssize(pull_counts_)) pull_counts_.resize(arm + 1);
  pull_counts_[arm] += 1;
  if (most_pulled_arm_ < 0 || pull_counts_[arm] > pull_counts_[most_pulled_arm_])
    most_pulled_arm_ = arm;
  previous_arm_ = arm;
}

void DecisionTest::observe_feedback(int script_id, int arm, double reward, VectorView observation) {
  if (follower_ && script_id == script_id_) follower_->learn(arm, reward, observation);
}

void DecisionTest::test_choice(const Decision& decision, double round, int arm) {
  record_.tested_count += 1;
  if (decision.is_leader.empty()) {
    record_.random_count += 1;
    const bool is_sampled = !decision.sample_counts.empty();
    Vector weights = is_sampled ? decision.sample_counts : decision.probabilities;
    if (is_sampled) weights[arm] += 1;
    const double total_weight = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (int candidate_arm = 0; candidate_arm < std::ssize(weights); ++candidate_arm)
      count_outcome(round, candidate_arm, weights[candidate_arm] / total_weight,
                    candidate_arm == arm);
    return;
  }

  const auto& is_leader = decision.is_leader;
  const auto arm_count = static_cast<int>(is_leader.size());
  const auto first_leader =
      static_cast<int>(std::ranges::find(is_leader, true) - is_leader.begin());
  if (decision.exploration_probability > 0) {
    // The leaders are one outcome, since the code may break their tie in any way.
    record_.random_count += 1;
    const auto leader_count = static_cast<double>(std::ranges::count(is_leader, true));
    const double exploration_per_arm = std::min(decision.exploration_probability, 1.0) / arm_count;
    count_outcome(round, leader_count == 1 ? first_leader : -1,
                  1 - exploration_per_arm * (arm_count - leader_count), is_leader[arm]);
    for (int candidate_arm = 0; candidate_arm < arm_count; ++candidate_arm) {
      if (!is_leader[candidate_arm])
        count_outcome(round, candidate_arm, exploration_per_arm, candidate_arm == arm);
    }
  } else if (!is_leader[arm]) {
    const Vector& scores = decision.scores;
    const auto best_arm = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
    Vector pull_counts = pull_counts_;
    pull_counts.resize(decision.has_fixed_arms ? arm_count : 0);
    record_.violation = {.run = static_cast<double>(run_index_),
                         .round = round,
                         .arm = arm,
                         .expected_arm = scores.empty() ? first_leader : best_arm,
                         .pulls = pull_counts,
                         .scores = scores,
                         .score_name = decision.score_name};
    follower_.reset();
  }
}

void DecisionTest::count_outcome(double round, int arm, double probability, bool is_chosen) {
  const auto add_to_event = [&](std::ptrdiff_t event_index) {
    for (std::size_t window_index = 0; window_index < round_windows.size(); ++window_index) {
      const auto [first_round, last_round] = find_window_rounds(window_index, horizon_);
      if (round < first_round || round > last_round) continue;
      const std::size_t cell_index = window_index * event_count + event_index;
      record_.event_counts[2 * cell_index] += is_chosen ? 1 : 0;
      record_.event_counts[2 * cell_index + 1] += probability;
    }
  };
  const auto upper_edge = std::ranges::upper_bound(probability_edges, probability);
  add_to_event(std::clamp<std::ptrdiff_t>(upper_edge - probability_edges.begin(), 1, bin_count) -
               1);
  if (arm < 0) return;
  if (arm < tested_arm_count) add_to_event(bin_count + arm);
  if (previous_arm_ < 0) return;
  add_to_event(first_named_event + (arm == previous_arm_ ? 0 : 1));
  add_to_event(first_named_event + (arm == most_pulled_arm_ ? 2 : 3));
}

std::optional<Deviation> find_deviation(VectorView event_counts, std::int64_t horizon,
                                        double tolerance) {
  Vector totals(2UL * cell_count);
  for (std::size_t index = 0; index < event_counts.size(); ++index)
    totals[index % totals.size()] += event_counts[index];
  // A union bound over the cells and the values of λ.
  double max_log_evidence = std::log(cell_count * 2 * exponent_count / decision_false_failure_rate);
  std::optional<Deviation> strongest_deviation;
  for (std::size_t cell_index = 0; cell_index < cell_count; ++cell_index) {
    const double observed_count = totals[2 * cell_index];
    const double expected_count = totals[2 * cell_index + 1];
    const double log_evidence = compute_log_evidence(observed_count, expected_count, tolerance);
    if (log_evidence <= max_log_evidence) continue;
    max_log_evidence = log_evidence;
    Deviation deviation = describe_event(static_cast<int>(cell_index % event_count));
    std::tie(deviation.first_round, deviation.last_round) =
        find_window_rounds(cell_index / event_count, horizon);
    deviation.observed = observed_count;
    deviation.expected = expected_count;
    strongest_deviation = deviation;
  }
  return strongest_deviation;
}

}  // namespace regretlab
