#pragma once

// Tests the choices of custom code against a reference policy that is fed the code's own history.
//
// A choice to which the reference gives probability 0 is a violation. For the other choices, each
// of a fixed list of events, such as "plays arm 2", has an observed count O and a sum E of its
// probabilities under the reference. If the code matches the reference, exp(λO - (e^λ - 1)E) has
// mean at most 1 for every λ, however the rounds depend on each other, and Markov's inequality
// bounds the probability that it is large.
//
// If the probabilities are estimated by sampling, the code's choice is pooled with the samples.
// They are then exchangeable, so given the pooled counts the choice has exactly the pooled
// frequencies.
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/catalogue/follower.hpp"
#include "core/catalogue/frame.hpp"
#include "core/catalogue/script.hpp"

namespace regretlab {

// The probability that find_deviation() reports a deviation for code that has the reference's
// distribution.
inline constexpr double decision_false_failure_rate = 3e-6;

// A choice that the reference could not have made. Runs and arms count from 0.
struct Violation {
  double run, round;
  int arm, expected_arm;
  // One entry per arm. `pulls` is empty if the arms change between rounds, and `scores` is empty if
  // `expected_arm` is unobserved.
  Vector pulls, scores;
  std::string_view score_name;
  FIELDS(run, round, arm, expected_arm, pulls, scores, score_name)
};

// An event whose observed count differs significantly from its expectation, in rounds first_round,
// ..., last_round.
struct Deviation {
  enum class Event : std::uint8_t {
    probability,
    arm,
    repeat,
    switch_arm,
    most_pulled,
    less_pulled
  };

  // "probability": plays an arm whose probability is in [low, high). "arm": plays arm `low`.
  // Otherwise "repeat", "switch", "most-pulled" or "less-pulled".
  Choice<"probability", "arm", "repeat", "switch", "most-pulled", "less-pulled"> event;
  double low, high;
  double first_round, last_round;
  double observed, expected;
  FIELDS(event, low, high, first_round, last_round, observed, expected)
};

struct DecisionRecord {
  // The number of choices tested, and the number of those for which the reference is randomised.
  double tested_count = 0, random_count = 0;
  // O and E of each event. Counts from separate runs can be summed.
  Vector event_counts;
  // The first violation, after which testing stops.
  std::optional<Violation> violation;
  FIELDS(tested_count, random_count, event_counts, violation)
};

class DecisionTest final : public ScriptObserver {
 public:
  // `tolerance` is the relative amount by which a bonus or a probability may differ from the
  // reference's.
  DecisionTest(std::int64_t horizon, double tolerance);

  // `follower` may be null.
  void start_run(std::int64_t run_index, Key run_key, std::unique_ptr<Follower> follower);
  void observe_choice(int script_id, double round, VectorView round_input, int arm) override;
  void observe_feedback(int script_id, int arm, double reward, VectorView observation) override;

  const DecisionRecord& record() const { return record_; }

 private:
  void test_choice(const Decision& decision, double round, int arm);
  // Adds one outcome of a choice to the events that contain it. `arm` is -1 for several tied arms.
  void count_outcome(double round, int arm, double probability, bool is_chosen);

  std::int64_t horizon_;
  double tolerance_;
  DecisionRecord record_;

  std::int64_t run_index_ = 0;
  std::unique_ptr<Follower> follower_;
  Rng rng_{Key(0)};
  // The first script to choose in this run. Any other script is an adversary's copy.
  std::optional<int> script_id_;
  Vector pull_counts_;
  int previous_arm_ = -1;
  int most_pulled_arm_ = -1;
};

// Returns the most significant deviation, if any is significant. `event_counts` is the
// concatenation of the counts of one or more records.
std::optional<Deviation> find_deviation(VectorView event_counts, std::int64_t horizon,
                                        double tolerance);

}  // namespace regretlab
