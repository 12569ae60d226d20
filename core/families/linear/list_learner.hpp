#pragma once

#include <string>
#include <string_view>

#include "core/families/linear/policy.hpp"
#include "core/numeric/optimisation/optimal_design.hpp"

namespace regretlab::linear {

// Base of learners that choose from an action list. Their policies reject continuous action sets.
class ListLearner : public Learner {
 public:
  void choose_in_region(Region& /*region*/, PolicyRng& /*rng*/,
                        std::span<double> /*action*/) override {}
  void learn_from_action(VectorView /*action*/, double /*reward*/) override {}
};

// Throws InputError unless a G-optimal design can be computed for `problem`. The message names
// `policy_id`.
inline void validate_design_problem(std::string_view policy_id, const Problem& problem) {
  const std::string message_prefix =
      mark_name(policy_id) + " plays by a design on the actions, so it needs ";
  if (problem.get_action_set_kind() != ActionSetKind::list)
    throw InputError("kind", message_prefix + "a fixed list of them");
  if (1.0 * problem.actions.size() * problem.dimension * problem.dimension >
      OptimalDesign::max_size)
    throw InputError("kind", message_prefix +
                                 "their number times the squared dimension to be at most " +
                                 to_text(OptimalDesign::max_size));
}

}  // namespace regretlab::linear
