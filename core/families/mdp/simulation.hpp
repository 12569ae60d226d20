#pragma once

#include <memory>
#include <vector>

#include "core/catalogue/separate_runs.hpp"
#include "core/families/mdp/frame.hpp"
#include "core/families/mdp/instance.hpp"
#include "core/families/mdp/policy.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::mdp {

// The episode loop. Regret sums V* - Q* along the trajectory, which is unbiased for every agent.
// Each state-action pair has its own random stream, so its j-th visit has the same outcome under
// every policy.
class EpisodicRun final : public Run {
 public:
  EpisodicRun(const Problem& problem, std::unique_ptr<Agent> agent,
              std::shared_ptr<Instance> instance, Key run_key);

  bool run_partial_step() override;
  void play(std::int64_t first_episode, std::int64_t last_episode) override;
  void watch_round(std::int64_t round, Json& frame) override;
  std::unique_ptr<Run> clone() const override { return std::make_unique<EpisodicRun>(*this); }

 private:
  // Each does one slice of work and returns true when its work is complete.
  bool advance_setup();
  bool advance_planning();
  // Takes up to `slice_size` actions, or one action if the agent replans at every step.
  void act_for_slice();
  // Simulates `step_range`; choose_action(step, state) returns each action.
  void simulate_steps(IndexRange step_range, auto choose_action);

  void describe_beliefs(MdpFrame& frame) const;
  void describe_episode(MdpFrame& frame) const;

  Problem problem_;
  Key run_key_;
  std::shared_ptr<Instance> instance_;
  ClonePtr<Agent> agent_;
  Experience experience_;
  ActionValues q_;
  PolicyRng rng_;
  std::vector<Rng> outcome_rngs_;
  // Each pair's next state, sampled in advance to keep sampling off the critical path of the next
  // action.
  std::vector<int> presampled_states_;
  std::vector<Transition> trajectory_;
  int plans_per_slice_;
  bool is_set_up_ = false;

  // Progress within the current episode.
  int prepared_pair_count_ = 0;  // State-action pairs.
  int first_planned_step_;       // Steps from this one onwards are backed up.
  int step_ = 0;
  double episode_regret_ = 0;
  double episode_reward_ = 0;
};

}  // namespace regretlab::mdp
