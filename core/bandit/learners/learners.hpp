#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/bandit/learners/abilities.hpp"
#include "core/bandit/learners/active_arm_set.hpp"
#include "core/bandit/learners/kernels/skip_ahead.hpp"
#include "core/bandit/model/belief_snapshot.hpp"
#include "core/bandit/model/ftrl_state.hpp"
#include "core/bandit/model/remove_run.hpp"
#include "core/catalogue/follower.hpp"
#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab::bandit {

// One policy's learners, one for each run of a run batch.
class LearnerBatch {
 public:
  virtual ~LearnerBatch() = default;
  virtual void start(std::span<const Key> run_keys) = 0;
  // See Simulation::run_partial_step().
  virtual bool run_partial_step() { return true; }
  virtual void choose(double round, std::span<int> arms) = 0;
  virtual void learn(std::span<const int> arms, std::span<const double> rewards) = 0;
  // Returns the first run's snapshot. Call between choose() and learn().
  virtual BeliefSnapshot inspect() const = 0;
  virtual std::unique_ptr<LearnerBatch> clone() const = 0;
  // Removes `run_index`, which must not be the only run. The last run moves to its index.
  virtual void deactivate_run(int run_index) = 0;

  // Null unless the policy's choice distribution is a function of the history.
  virtual std::unique_ptr<Follower> create_follower() const { return nullptr; }

  // Null unless the policy eliminates arms.
  virtual const ActiveArmSet* get_active_arms(int /*run*/) const { return nullptr; }
  // The arm that the policy currently recommends. Empty if that is the active arm with the best
  // average.
  virtual std::optional<int> recommend(int /*run*/, Rng& /*rng*/) const { return std::nullopt; }
  // Appends to `stopped_runs` the runs that stop after `round`. Returns false if the policy has no
  // stopping rule.
  virtual bool find_stopped_runs(double /*round*/, std::vector<int>& /*stopped_runs*/) {
    return false;
  }

  // Returns the first run's state, if the policy estimates total losses.
  virtual std::optional<FtrlState> get_ftrl_state() const { return std::nullopt; }
  // Under full feedback, called after learn() with each arm's loss since the previous call.
  virtual void observe(int /*run*/, std::span<const double> /*losses*/) {}

  bool has_full_feedback() const {
    const auto state = get_ftrl_state();
    return state && state->feedback == Feedback::full;
  }

  // Returns a run's generator in its initial state. Runs that skip ahead start from the same state,
  // so that they break ties identically.
  virtual PolicyRng create_rng(Key key) const { return PolicyRng(key); }

  // Set by a kernel that supports skip-ahead for long horizons.
  std::function<SkipAheadSupport()> make_skip_ahead;
};

inline std::unique_ptr<LearnerBatch> add_skip_ahead(
    std::unique_ptr<LearnerBatch> learners, std::function<SkipAheadSupport()> make_skip_ahead) {
  learners->make_skip_ahead = std::move(make_skip_ahead);
  return learners;
}

// A policy's state in one run: a value type that is copied to start each run. choose() receives the
// round, counted from 1.
template <class T>
concept Learner = std::copyable<T> && requires(T learner, PolicyRng& rng) {
  { learner.choose(1.0, rng) } -> std::same_as<int>;
  learner.learn(0, 1.0, rng);
  { std::as_const(learner).inspect() } -> std::same_as<BeliefSnapshot>;
};

template <Learner L>
class LearnerBatchAdapter final : public LearnerBatch {
  static_assert(check_abilities<L>());

 public:
  explicit LearnerBatchAdapter(L prototype) : prototype_(std::move(prototype)) {}

  void start(std::span<const Key> run_keys) override {
    if (run_states_.size() != run_keys.size())
      run_states_ =
          std::vector<RunState>(run_keys.size(), {prototype_, PolicyRng(run_keys.front())});
    for (std::size_t run_index = 0; run_index < run_keys.size(); ++run_index) {
      run_states_[run_index].learner = prototype_;
      run_states_[run_index].rng = PolicyRng(run_keys[run_index].child(Purpose::policy));
    }
  }

  [[gnu::cold]] bool run_partial_step() override {
    if constexpr (HasPartialStep<L>) return prototype_.run_partial_step();
    return true;
  }

  [[gnu::flatten]] void choose(double round, std::span<int> arms) override {
    const auto round_term = compute_round_term(round);
    if constexpr (HasPrepareStep<L>) prepare(round_term, arms);
    auto run_state = run_states_.begin();
    for (int& arm : arms) {
      arm = run_state->learner.choose(round_term, run_state->rng);
      ++run_state;
    }
  }

  [[gnu::flatten]] void learn(std::span<const int> arms, std::span<const double> rewards) override {
    auto run_state = run_states_.begin();
    for (std::size_t run_index = 0; run_index < arms.size(); ++run_index, ++run_state) {
      run_state->learner.learn(arms[run_index], rewards[run_index], run_state->rng);
    }
  }

  [[gnu::cold]] BeliefSnapshot inspect() const override {
    return run_states_.front().learner.inspect();
  }
  [[gnu::cold]] std::unique_ptr<LearnerBatch> clone() const override {
    return std::make_unique<LearnerBatchAdapter>(*this);
  }

  [[gnu::cold]] void deactivate_run(int run_index) override { remove_run(run_states_, run_index); }

  [[gnu::cold]] std::unique_ptr<Follower> create_follower() const override {
    if constexpr (HasFollower<L>) return prototype_.create_follower();
    return nullptr;
  }

  const ActiveArmSet* get_active_arms(int run_index) const override {
    if constexpr (EliminatesArms<L>) return &run_states_[run_index].learner.get_active_arms();
    return nullptr;
  }

  std::optional<int> recommend(int run_index, Rng& rng) const override {
    if constexpr (RecommendsArm<L>) return run_states_[run_index].learner.recommend(rng);
    return std::nullopt;
  }

  bool find_stopped_runs(double round, std::vector<int>& stopped_runs) override {
    if constexpr (HasStoppingRule<L>) {
      for (int run_index = 0; RunState& run_state : run_states_) {
        if (run_state.learner.has_stopped(round, run_state.rng)) stopped_runs.push_back(run_index);
        ++run_index;
      }
    }
    return HasStoppingRule<L>;
  }

  [[gnu::cold]] std::optional<FtrlState> get_ftrl_state() const override {
    if constexpr (EstimatesLosses<L>) return run_states_.front().learner.get_ftrl_state();
    return std::nullopt;
  }

  void observe(int run_index, std::span<const double> losses) override {
    if constexpr (EstimatesLosses<L>) run_states_[run_index].learner.observe(losses);
  }

 private:
  struct RunState {
    L learner;
    PolicyRng rng;
  };

  auto compute_round_term(double round) const {
    if constexpr (HasRoundTerm<L>) {
      return prototype_.compute_round_term(round);
    } else {
      return round;
    }
  }

  // Interleaves the runs, so that the processor overlaps them and need not predict which are ready.
  void prepare(double round_term, std::span<int> pending_runs) {
    for (int run_index = 0; int& entry : pending_runs) entry = run_index++;
    RunState* const run_states = run_states_.data();
    while (!pending_runs.empty()) {
      std::size_t pending_count = 0;
      for (const int run_index : pending_runs) {
        pending_runs[pending_count] = run_index;
        pending_count += run_states[run_index].learner.prepare(round_term) ? 0 : 1;
      }
      pending_runs = pending_runs.first(pending_count);
    }
  }

  L prototype_;
  std::vector<RunState> run_states_;
};

template <Learner L>
std::unique_ptr<LearnerBatch> make_learner_batch(L prototype) {
  return std::make_unique<LearnerBatchAdapter<L>>(std::move(prototype));
}

}  // namespace regretlab::bandit
