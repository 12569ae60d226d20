#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/families/finite/policy.hpp"

namespace regretlab::finite {

// Policies that assume only that the losses, 1 - reward, lie in [0, 1].

Parameter make_rate_parameter(std::string_view auto_meaning);
Parameter make_feedback_parameter();

// The settings of every policy that has a `feedback` parameter.
struct LossSettings : PolicyDefaults {
  Auto eta;
  Feedback feedback{};

  // Under full feedback, each pending feedback batch stores every arm's loss.
  PolicyCost estimate_cost(const Problem& problem) const {
    if (feedback != Feedback::full) return {};
    return {.bytes = 8.0 * problem.arm_count * (problem.get_pending_batch_count() - 1)};
  }
};

// Returns the learning rate sqrt(2 ln(expert_count)/(nk)).
double compute_exponential_rate(const Problem& problem, double expert_count);

Bound make_worst_case_bound(const std::string& formula, std::function<double(double)> evaluate);
// For a rate tuned to the horizon n, a bound B = a/eta + eta b n is B (1 + t/n)/2 at round t.
Bound make_tuned_bound(const std::string& formula, const Problem& problem, double value_at_horizon);

}  // namespace regretlab::finite
