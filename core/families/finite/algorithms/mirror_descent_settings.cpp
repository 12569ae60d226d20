#include "core/families/finite/algorithms/mirror_descent_settings.hpp"

#include <cmath>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace regretlab::finite {

Parameter make_rate_parameter(std::string_view auto_meaning) {
  return {.key = "eta",
          .label = "Learning rate η",
          .default_value = Automatic{auto_meaning},
          .range = {.low = 0, .high = 1e6},
          .slider_range = {.low = 0.001, .high = 10},
          .help = "Larger values follow the estimated losses more closely."};
}

Parameter make_feedback_parameter() {
  return declare_choice("feedback", "Feedback", {"bandit", "full"},
                        "Whether the policy observes only the played arm's loss (bandit) or every "
                        "arm's loss (full).");
}

double compute_exponential_rate(const Problem& problem, double expert_count) {
  return std::sqrt(2 * std::log(expert_count) / (problem.horizon * problem.arm_count));
}

Bound make_worst_case_bound(const std::string& formula, std::function<double(double)> evaluate) {
  return {.label = "worst-case bound",
          .assumptions = formula + " It holds for any losses in [0, 1], at the default rate.",
          .evaluate = std::move(evaluate),
          .is_adversarial = true};
}

Bound make_tuned_bound(const std::string& formula, const Problem& problem,
                       double value_at_horizon) {
  return make_worst_case_bound(formula + " at the horizon.",
                               [value_at_horizon, n = problem.horizon](double t) {
                                 return value_at_horizon * (1 + t / n) / 2;
                               });
}

}  // namespace regretlab::finite
