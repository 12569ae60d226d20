#pragma once

#include <string>
#include <string_view>

#include "core/catalogue/input_error.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// For a policy that tabulates every state. Throws InputError unless `problem` has two arms, a
// horizon of at most `max_horizon`, and immediate feedback.
[[gnu::cold]] inline void check_two_arm_problem(std::string_view kind, const Problem& problem,
                                                int max_horizon) {
  const auto reject_problem = [kind](const std::string& cause) {
    throw InputError("kind", mark_name(kind) + " " + cause);
  };
  if (problem.arm_count != 2)
    reject_problem("needs 2 arms, not " + to_text(problem.arm_count) +
                   "; `gittins` takes any number");
  if (problem.horizon > max_horizon)
    reject_problem("needs a horizon of at most " + to_text(max_horizon) + ", not " +
                   to_text(problem.horizon));
  if (!problem.is_immediate()) reject_problem("needs each reward at once, not in batches or late");
}

}  // namespace regretlab::finite
