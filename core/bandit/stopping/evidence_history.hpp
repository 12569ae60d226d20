#pragma once

#include <vector>

#include "core/bandit/model/frame.hpp"
#include "core/bandit/stopping/stopping_rule.hpp"

namespace regretlab::bandit {

// A watched run's test statistics, at up to 256 equally spaced rounds.
class EvidenceHistory {
 public:
  void record_round(std::int64_t round, const StoppingRule& rule);

  // Writes the rounds, thresholds and curves up to `round` to `search`. `rule` is the state at
  // `round`.
  void describe(std::int64_t round, const StoppingRule& rule, const std::vector<int>& arms,
                Search& search) const;

 private:
  struct Checkpoint {
    double round;
    double threshold;
    Vector evidence;  // One value per arm, or only the weakest test's.
  };

  static Checkpoint make_checkpoint(std::int64_t round, const StoppingRule& rule);

  std::int64_t spacing_ = 1;
  std::vector<Checkpoint> checkpoints_;
};

}  // namespace regretlab::bandit
