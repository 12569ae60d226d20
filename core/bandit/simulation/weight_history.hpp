#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/bandit/model/frame.hpp"
#include "core/bandit/model/ftrl_state.hpp"
#include "core/catalogue/json.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab::bandit {

// A watched run's probabilities and loss estimates at evenly spaced earlier rounds. When the
// history is full, every second checkpoint is discarded.
class WeightHistory {
 public:
  explicit WeightHistory(int arm_count) : true_losses_(arm_count) {}

  bool is_due(std::int64_t round) const { return has_bound_terms_ || (round - 1) % stride_ == 0; }
  void record_round(std::int64_t round, const FtrlState& state);
  // Call with each round's mean rewards, after any record_round().
  void add_true_means(VectorView means);

  // Writes a WeightsFrame.
  void describe(std::int64_t round, const FtrlState& state, const ArmsRound& arms_round,
                Json& frame_json) const;

  // The state before a round's feedback.
  struct Checkpoint {
    double round;
    Vector probabilities;
    Vector estimates;
    Vector true_losses;
    // With three arms: the probabilities that the corresponding FTRL or FTPL learner gives for
    // these estimates.
    Vector counterpart;
    double cumulative_loss = 0;  // The sum of <probabilities, estimated loss> over earlier rounds.
    double eta = 0, phi = 0, divergence = 0, stability = 0, regret = 0;
  };

 private:
  Checkpoint make_checkpoint(std::int64_t round, const FtrlState& state) const;
  void add_bound_terms(Potential potential, const FtrlState& state, Checkpoint& checkpoint) const;

  Vector true_losses_;
  bool has_bound_terms_ = false;
  Checkpoint previous_checkpoint_{};  // The latest round's checkpoint, if has_bound_terms_.
  std::int64_t stride_ = 1;
  std::vector<std::shared_ptr<const Checkpoint>> checkpoints_;
};

}  // namespace regretlab::bandit
