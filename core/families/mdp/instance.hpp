#pragma once

#include <algorithm>

#include "core/families/mdp/policy.hpp"

namespace regretlab::mdp {

// Maximum number of pairs to generate or prepare, or of actions to take, in one slice of work. A
// slice takes at most a few milliseconds.
inline constexpr int slice_size = 256;

// Returns the next slice of a backward induction that has reached `end_step` and stops at
// `first_step`. One step costs at most about pair count * state count operations.
inline IndexRange get_next_step_range(const Problem& problem, int first_step, int end_step) {
  const int max_step_count =
      std::clamp((1 << 20) / (problem.get_pair_count() * problem.state_count), 1, slice_size);
  return {std::max(first_step, end_step - max_step_count), end_step};
}

// The number of complete plans that fit in one slice of work.
inline int count_plans_per_slice(const Problem& problem) {
  return std::max(1, (1 << 20) / (problem.get_pair_count() * problem.state_count) /
                         (problem.episode_length + 30));
}

// One run's true MDP, generated and then solved incrementally, one slice per call.
class Instance {
 public:
  Instance(const GroundTruth& truth, Key run_key)
      : truth_(truth),
        rng_(run_key.child(Purpose::instance)),
        model_(truth),
        first_solved_step_(truth.episode_length) {}

  // Does one slice of work. Returns true once the model is generated and solved.
  bool advance_setup() {
    const int end_state =
        std::min(truth_.state_count, generated_state_count_ + slice_size / truth_.action_count);
    for (; generated_state_count_ < end_state; ++generated_state_count_)
      truth_.add_state(model_, truth_, generated_state_count_, rng_);
    if (generated_state_count_ < truth_.state_count) return false;
    const IndexRange step_range = get_next_step_range(truth_, 0, first_solved_step_);
    model_.solve_steps(truth_, step_range);
    first_solved_step_ = step_range.first;
    return first_solved_step_ == 0;
  }

  const Model& model() const { return model_; }

 private:
  GroundTruth truth_;
  Rng rng_;
  Model model_;
  int generated_state_count_ = 0;  // States added to `model_` so far.
  int first_solved_step_;          // Steps from this one onwards are solved.
};

}  // namespace regretlab::mdp
