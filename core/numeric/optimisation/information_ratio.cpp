#include "core/numeric/optimisation/information_ratio.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace regretlab {
namespace {

// Returns one of the actions that are tied with `action`.
int choose_tied_action(int action, VectorView regrets, VectorView information_gains, Ties ties,
                       Rng& rng) {
  const auto action_count = static_cast<int>(regrets.size());
  const auto is_tied = [&](int candidate) {
    return std::abs(regrets[candidate] - regrets[action]) <= 1e-7 * regrets[action] &&
           std::abs(information_gains[candidate] - information_gains[action]) <=
               1e-7 * information_gains[action];
  };
  int tie_count = 0;
  for (int candidate = 0; candidate < action_count; ++candidate)
    tie_count += is_tied(candidate) ? 1 : 0;
  int rank = break_tie(std::max(tie_count, 1), ties, rng);
  for (int candidate = 0; candidate < action_count; ++candidate) {
    if (is_tied(candidate) && rank-- == 0) return candidate;
  }
  return action;
}

}  // namespace

ActionMixture minimise_information_ratio(VectorView regrets, VectorView information_gains,
                                         Ties ties, Rng& rng) {
  const auto action_count = static_cast<int>(regrets.size());
  const auto greedy_action = static_cast<int>(std::ranges::min_element(regrets) - regrets.begin());
  ActionMixture best_mixture{greedy_action, greedy_action, 1};
  // If no action gives information, every ratio is infinite or NaN, and the greedy action is
  // returned.
  double min_ratio = regrets[greedy_action] > 0 ? std::numeric_limits<double>::infinity() : 0;
  const auto try_mixture = [&](int first_action, int second_action, double probability) {
    const double regret = std::lerp(regrets[second_action], regrets[first_action], probability);
    const double information =
        std::lerp(information_gains[second_action], information_gains[first_action], probability);
    if (regret * regret >= min_ratio * information || !(information > 0)) return;
    min_ratio = regret * regret / information;
    best_mixture = {first_action, second_action, probability};
  };
  for (int first_action = 0; first_action < action_count; ++first_action) {
    try_mixture(first_action, first_action, 1);
    // A mixture can lower the ratio only if one action has both more regret and more information.
    for (int second_action = 0; second_action < action_count; ++second_action) {
      const double extra_regret = regrets[first_action] - regrets[second_action];
      const double extra_information =
          information_gains[first_action] - information_gains[second_action];
      if (extra_regret <= 0 || extra_information <= 0) continue;
      const double excess = regrets[second_action] * extra_information -
                            2 * information_gains[second_action] * extra_regret;
      if (excess > 0 && excess < extra_regret * extra_information)
        try_mixture(first_action, second_action, excess / (extra_regret * extra_information));
    }
  }
  const auto resolve_tie = [&](int action) {
    return choose_tied_action(action, regrets, information_gains, ties, rng);
  };
  const int first_action = resolve_tie(best_mixture.first_action);
  return {first_action,
          best_mixture.first_action == best_mixture.second_action
              ? first_action
              : resolve_tie(best_mixture.second_action),
          best_mixture.probability};
}

}  // namespace regretlab
