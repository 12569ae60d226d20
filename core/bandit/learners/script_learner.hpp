#pragma once

#include <vector>

#include "core/bandit/model/arm_statistics.hpp"
#include "core/bandit/model/belief_snapshot.hpp"
#include "core/bandit/model/problem.hpp"
#include "core/catalogue/script.hpp"

namespace regretlab::bandit {

// Parses the result of the code's inspect(). `beliefs` is empty if the code has no inspect().
BeliefSnapshot inspect_script(const Script& script);
// Returns the centre of each belief; empty unless every belief has one.
Vector get_belief_centres(const BeliefSnapshot& snapshot);

// One run of custom code that chooses among arms, in any family.
class ScriptLearner {
 public:
  ScriptLearner(const Program& program, Key run_key)
      : script_(program, run_key), statistics_(program.arm_count) {}

  int choose(double round, VectorView round_input = {}) {
    return script_.choose(round, round_input);
  }

  void learn(int arm, double reward) {
    script_.learn(arm, reward);
    statistics_[arm].add_reward(reward);
  }

  // For the watch view, when this round's arms differ from those of earlier rounds.
  void reset_statistics() { statistics_.assign(statistics_.size(), {}); }

  const Script& script() const { return script_; }
  // Returns the code's own beliefs, or else each arm's average.
  BeliefSnapshot inspect() const;

  // Writes the finite family's frame, for other families. Call between choose() and learn().
  void describe(int played_arm, double reward, VectorView means, const Problem& problem,
                Json& frame) const;

 private:
  Script script_;
  std::vector<ArmStatistics> statistics_;
};

}  // namespace regretlab::bandit
