#pragma once

#include <algorithm>

#include "core/families/semibandit/policy.hpp"

namespace regretlab::semibandit {

// Stores each coordinate's importance-weighted total loss.
template <class Self>
class ImportanceWeightedLearner : public Learner {
 public:
  Vector get_estimates(double round_count) const override {
    Vector means = total_losses_;
    scale_vector(means, 1 / std::max(round_count, 1.0));
    return means;
  }

  std::unique_ptr<Learner> clone() const override {
    return std::make_unique<Self>(static_cast<const Self&>(*this));
  }

 private:
  friend Self;
  ImportanceWeightedLearner(const Problem& problem, double eta)
      : problem_(problem), eta_(eta), total_losses_(problem.coordinate_count) {}

  Problem problem_;
  double eta_;
  Vector total_losses_;
};

// Settings of a policy whose main parameter is the learning rate `eta`.
struct LearningRateSettings : PolicyDefaults {
  Auto eta;
  double regret_bound;  // The proven regret bound at the horizon, for the default rate.

  PolicyDescriptor describe_as(const KindMetadata& metadata, std::string_view auto_description) {
    return {metadata,
            {bind_field(
                eta, declare_number("eta", "Learning rate η", Automatic{auto_description}, {0, 100},
                                    {0.001, 1},
                                    "Larger values follow the estimated losses more closely."))}};
  }

  std::vector<Bound> compute_bounds(const Problem& problem) const {
    if (eta.is_specified() || regret_bound == 0) return {};
    return {{.label = "worst-case bound",
             .assumptions = "It holds for any losses, at the default rate, and is capped at m t.",
             .evaluate = [horizon_bound = regret_bound, m = problem.m](double t) {
               return std::min(horizon_bound, m * t);
             }}};
  }
};

// Lists every action, for a policy that stores one weight per action. Throws InputError, naming
// `policy_id`, if there are more than 5000 actions or 400 coordinates.
inline std::vector<Action> list_actions(std::string_view policy_id, const Problem& problem) {
  constexpr int max_action_count = 5000;
  auto all_actions =
      problem.coordinate_count <= 400
          ? enumerate_actions(*problem.actions, problem.coordinate_count, max_action_count)
          : std::nullopt;
  if (all_actions) return std::move(*all_actions);
  throw InputError("kind", mark_name(policy_id) + " lists every action, so it allows at most " +
                               to_text(max_action_count) + " of them, on at most 400 coordinates");
}

inline PolicyCost estimate_listing_cost(const std::vector<Action>& all_actions,
                                        const Problem& problem) {
  const auto action_count = static_cast<double>(all_actions.size());
  return {.bytes = 48 * action_count, .relative_cost = 1 + action_count / problem.coordinate_count};
}

}  // namespace regretlab::semibandit
