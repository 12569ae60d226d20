#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/bandit/learners/policy.hpp"
#include "core/families/structured/history.hpp"
#include "core/families/structured/structure.hpp"

namespace regretlab::structured {

inline constexpr int max_arm_count = 100;

// A finite-armed problem, and the set that its means are known to lie in.
struct Problem : bandit::Problem {
  std::shared_ptr<Structure> structure;
  std::string structure_kind;

  // Downcasts `structure`, for a policy that supports only `Derived`. Throws InputError for any
  // other structure.
  template <class Derived>
  Derived& require_structure() const {
    if (structure_kind == Derived::id) return static_cast<Derived&>(*structure);
    throw InputError("kind", "needs an environment whose structure is " + mark_name(Derived::id));
  }
};

struct GroundTruth : Problem {
  // The means projected onto the structure; empty unless they are fixed across runs.
  std::optional<Vector> means;
};

// A policy creates a bandit::LearnerBatch, in which each learner stores a LearnerHistory.
using bandit::LearnerBatch;
using bandit::make_learner_batch;
using Policies = PolicyList<GroundTruth, LearnerBatch>;
using PolicyKind = Policies::Registration;

const Policies& get_policies();

inline Parameter make_log_log_parameter(double default_value) {
  return declare_number("c", "Weight c", default_value, {0, 1000}, {0, 20},
                        "The weight of the ln ln term.");
}

}  // namespace regretlab::structured
