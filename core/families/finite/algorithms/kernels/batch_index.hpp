#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/bandit/learners/index.hpp"
#include "core/families/finite/policy.hpp"
#include "core/numeric/argmax/batch_argmax.hpp"

namespace regretlab::finite {

// Base class of the index kernels. Each arm of each run has a slot, with an Arm that counts its
// pulls, and a single-precision linear score: intercept + slope * a term common to all slots.
template <class Arm>
class BatchIndexLearner : public LearnerBatch {
 public:
  BatchIndexLearner(int arm_count, ExplorationFunction exploration, Ties ties)
      : arm_count_(arm_count), exploration_(std::move(exploration)), ties_(ties) {}

  // As in start(): the scalar stream uses no draws to seed the lanes.
  [[gnu::cold]] PolicyRng create_rng(Key key) const override {
    PolicyRng rng(key);
    static_cast<Rng&>(rng) = Rng(key);
    return rng;
  }

  [[gnu::cold]] void start(std::span<const Key> run_keys) override {
    initialising_run_count_ = static_cast<int>(run_keys.size());
    scores_ = BatchArgmax(initialising_run_count_, arm_count_);
    arms_.assign(scores_.slot_count(), {});
    intercepts_ = slopes_ = FloatColumn(scores_.slot_count());
    unobserved_arms_.assign(run_keys.size(), UnobservedArms(arm_count_));
    rngs_.clear();
    for (const Key run_key : run_keys) rngs_.emplace_back(run_key.child(Purpose::policy));
  }

  [[gnu::cold]] void deactivate_run(int run_index) override {
    scores_.copy_run(get_run_count() - 1, run_index, arms_, intercepts_, slopes_);
    initialising_run_count_ -= unobserved_arms_[run_index].empty() ? 0 : 1;
    remove_run(unobserved_arms_, run_index);
    remove_run(rngs_, run_index);
  }

 protected:
  int get_run_count() const { return static_cast<int>(rngs_.size()); }
  const Arm& get_arm(int run_index, int arm) const {
    return arms_[scores_.get_slot(run_index, arm)];
  }

  auto make_linear_scorer(double common_term) const {
    return [intercepts = intercepts_.data(), slopes = slopes_.data(),
            x = Floats(static_cast<float>(common_term))](int slot) {
      return Floats::load_unaligned(intercepts + slot) + Floats::load_unaligned(slopes + slot) * x;
    };
  }

  // Returns an unobserved arm of `run_index`, or -1 if there is none.
  int choose_unobserved(int run_index) {
    return unobserved_arms_[run_index].empty()
               ? -1
               : unobserved_arms_[run_index].choose_arm(ties_, rngs_[run_index]);
  }

  // Call before the rewards are added.
  [[gnu::noinline]] void mark_observed(std::span<const int> arms) {
    for (int run_index = 0; run_index < get_run_count(); ++run_index) {
      if (get_arm(run_index, arms[run_index]).pull_count > 0) continue;
      unobserved_arms_[run_index].remove_arm(arms[run_index]);
      initialising_run_count_ -= unobserved_arms_[run_index].empty() ? 1 : 0;
    }
  }

  int arm_count_;
  ExplorationFunction exploration_;
  Ties ties_;
  double round_term_ = 0;  // The exploration function's term for the current round.
  BatchArgmax scores_{0, 1};
  std::vector<Arm> arms_;
  FloatColumn intercepts_{0};
  FloatColumn slopes_{0};
  std::vector<UnobservedArms> unobserved_arms_;
  std::vector<Rng> rngs_;
  int initialising_run_count_ = 0;
};

}  // namespace regretlab::finite
