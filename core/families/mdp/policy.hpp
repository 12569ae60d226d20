#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "core/catalogue/policy_list.hpp"
#include "core/families/mdp/action_values.hpp"
#include "core/families/mdp/model.hpp"
#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab::mdp {

struct Transition {
  int step;
  int pair_index;
  int next_state;
  double reward;
};

// Observed transition counts and rewards, pooled over steps.
struct Experience {
  SparseRows counts;
  Vector reward_sums;
  // Empty if the agent must learn the rewards.
  Vector known_rewards;

  void add_transition(const Transition& transition) {
    reward_sums[transition.pair_index] += transition.reward;
    counts.add_weight(transition.pair_index, transition.next_state, 1);
  }

  // Returns the known reward; otherwise the average observed reward, or 0 before any visit.
  double estimate_reward(int pair_index) const {
    if (!known_rewards.empty()) return known_rewards[pair_index];
    return reward_sums[pair_index] / std::max(1.0, counts.get_total(pair_index));
  }
};

struct ModelPrior;

// Computes Q by planning, and selects actions from it.
class Agent {
 public:
  enum class PlanningKind : std::uint8_t { sampled, dithered, optimistic, estimated, unknown };

  explicit Agent(Ties ties) : ties_(ties) {}
  virtual ~Agent() = default;

  // Called before episode 1, for an agent that has its own random stream.
  virtual void start(Key /*run_key*/, const Experience& /*experience*/) {}

  // Planning runs in slices, so that it can pause: prepare() covers the pairs in increasing order,
  // then back_up() covers the steps in decreasing order.
  virtual void prepare(const Experience& /*experience*/, IndexRange /*pair_range*/,
                       PolicyRng& /*rng*/) {}
  virtual void back_up(const Experience& experience, IndexRange step_range, PolicyRng& rng,
                       ActionValues& q) = 0;

  // True if the agent plans before every action, instead of once per episode.
  virtual bool replans_each_step() const { return false; }

  // A greedy agent takes the argmax of Q, and learn() receives a slice of steps per call. For any
  // other agent, act() is called, and learn() receives each step before the next.
  virtual bool is_greedy() const { return true; }
  virtual int act(int step, int state, PolicyRng& rng, ActionValues& q) {
    return q.select_best_action(step, state, ties_, rng);
  }
  virtual void learn(std::span<const Transition> /*trajectory*/) {}
  Ties ties() const { return ties_; }

  // For the watch view: the kind of planning, and the prior over models or null.
  virtual PlanningKind get_planning_kind() const = 0;
  virtual const ModelPrior* get_prior() const { return nullptr; }

  virtual std::unique_ptr<Agent> clone() const = 0;

 private:
  Ties ties_;
};

struct GroundTruth : Problem {
  // Adds the transitions and rewards of `state` to one run's MDP.
  std::function<void(Model&, const Problem&, int state, Rng&)> add_state;
  // True if `add_state` uses no randomness, so that runs can share one model.
  bool is_fixed = true;
  // Parameter of the Dirichlet distribution of the transition rows; 0 if they are not random.
  double alpha = 0;

  // Builds the model without solving it.
  Model build_fixed_model() const {
    Model model(*this);
    Rng unused_rng(Key(0));
    for (int state = 0; state < state_count; ++state) add_state(model, *this, state, unused_rng);
    return model;
  }

  // Every regret bound assumes known rewards in [0, 1]. DeepSea (the grid layout) has negative
  // rewards.
  bool has_known_unit_rewards() const { return knows_rewards && layout != Layout::grid; }
};

using Policies = PolicyList<GroundTruth, Agent>;
using PolicyKind = Policies::Registration;

const Policies& get_policies();

// Throws unless the table at `key` has one row for each state and action.
inline void validate_row_per_pair(const char* key, const Matrix& table, const Problem& problem) {
  if (table.rows() == problem.get_pair_count()) return;
  throw InputError(key, "must have a row for each state and action: " +
                            to_text(problem.get_pair_count()) + ", not " + to_text(table.rows()));
}

}  // namespace regretlab::mdp
