#include "core/families/linear/scenario.hpp"

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "core/families/linear/finite_adapter.hpp"
#include "core/families/linear/follower.hpp"
#include "core/families/linear/simulation.hpp"

namespace regretlab::linear {
namespace {

class LinearBandit final : public Scenario {
 public:
  LinearBandit(GroundTruth truth, const Policies& policies)
      : truth_(std::make_shared<const GroundTruth>(std::move(truth))), policies_(&policies) {}

  std::vector<ScenarioMeasure> get_measures() const override {
    const double reward_width = truth_->to_finite_problem().get_reward_width();
    double max_gap = truth_->actions.size() == 1 ? 0 : reward_width;
    if (const Vector means = compute_fixed_means(); !means.empty())
      max_gap = std::ranges::max(means) - std::ranges::min(means);
    std::vector<ScenarioMeasure> measures{{Measure::regret, max_gap},
                                          {Measure::reward, reward_width},
                                          {Measure::optimal_plays, max_gap > 0 ? 1.0 : 0.0}};
    if (truth_->get_action_set_kind() == ActionSetKind::ball) measures.pop_back();
    return measures;
  }

  double get_relative_cost() const override {
    const double d = truth_->dimension;
    const double effective_arm_count = truth_->actions.size() + 4 * d * truth_->constraints.rows();
    const bool is_refitted =
        truth_->is_logistic || truth_->get_action_set_kind() == ActionSetKind::fresh;
    const double axes_cost = truth_->get_action_set_kind() == ActionSetKind::ball ? d * d * d : 0;
    return 5 + (d * (4 * d + effective_arm_count * (is_refitted ? 20 + d : 1)) + axes_cost) / 50;
  }

  Json get_properties() const override {
    ScenarioProperties properties{.regret_kind = RegretKind::pseudo,
                                  .dimension = truth_->dimension};
    if (truth_->get_action_set_kind() != ActionSetKind::list) return serialise(properties);
    properties.arm_count = truth_->actions.size();
    if (const Vector means = compute_fixed_means(); !means.empty()) properties.means = means;
    return serialise(properties);
  }

  Plan make_plan(const Family& family, const Json& policy) const override {
    if (family.name == "finite") {
      if (truth_->get_action_set_kind() == ActionSetKind::list)
        return make_finite_plan(truth_, family, policy);
      throw InputError("kind",
                       mark_name(JsonReader(policy).get_text("kind")) +
                           " is a finite-armed policy, so it needs a fixed list of actions");
    }
    const auto parsed_policy = policies_->read(policy, *truth_);
    const double d = truth_->dimension;
    const double doubles_per_action =
        truth_->get_action_set_kind() == ActionSetKind::fresh ? 8 + 2 * d : 10;
    Plan plan = parsed_policy.plan;
    plan.bytes_per_run += 1000 + 8 * (d * (d + 10 + 4 * truth_->constraints.rows()) +
                                      doubles_per_action * truth_->actions.size());
    if (truth_->get_max_pending_count() > 1) {
      // Every bound assumes immediate feedback.
      plan.bounds.clear();
      plan.bytes_per_run +=
          truth_->get_max_pending_count() *
          (truth_->get_action_set_kind() == ActionSetKind::list ? 12 : 12 + 8 * d);
    }
    // A logistic fit is approximate, so two correct implementations may choose differently.
    if (truth_->get_max_pending_count() == 1 && !truth_->is_logistic)
      plan.make_follower = [truth = truth_, parsed_policy](Key /*run_key*/) {
        return make_follower(*truth, parsed_policy.make_plain(*truth));
      };
    plan.make_simulation = [truth = truth_, parsed_policy] {
      const std::shared_ptr<const Learner> prototype = parsed_policy.make(*truth);
      return make_separate_runs([=](Key run_key) { return start_run(truth, *prototype, run_key); });
    };
    return plan;
  }

 private:
  // Returns the action means if they are fixed across runs; otherwise an empty vector.
  Vector compute_fixed_means() const {
    if (truth_->get_action_set_kind() != ActionSetKind::list || truth_->theta.empty()) return {};
    Vector means(truth_->actions.size());
    truth_->compute_means(truth_->actions, truth_->theta, means);
    return means;
  }

  std::shared_ptr<const GroundTruth> truth_;
  const Policies* policies_;
};

}  // namespace

std::unique_ptr<Scenario> make_scenario(GroundTruth truth, const Policies& policies) {
  return std::make_unique<LinearBandit>(std::move(truth), policies);
}

Parameter make_prior_parameter(std::string_view help) {
  return {.key = "prior",
          .label = "Prior",
          .type = Type::object,
          .default_value = Omitted{},
          .help = help,
          .fields = {declare_number("variance", "Prior variance v", 1.0, {1e-12, 1e6}, {0.01, 100},
                                    "The variance v that scales the prior.")}};
}

Parameter make_variance_parameter(std::string_view help) {
  return declare_number("variance", "Noise variance σ²", 1.0, {1e-12, 1e12}, {0.01, 100}, help);
}

}  // namespace regretlab::linear
