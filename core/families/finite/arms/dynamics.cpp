#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/bandit/model/feedback_queue.hpp"
#include "core/families/finite/arms/dynamics.hpp"

namespace regretlab::finite {
namespace {

MeanUpdate make_drift_update(double deviation, const RewardFamily& reward_family) {
  return [=](std::int64_t /*round*/, std::span<double> means, Rng& rng) {
    for (double& mean : means) {
      mean += deviation * rng.normal();
      if (reward_family.is_bounded() && (mean < 0 || mean > 1))
        mean = std::abs(std::remainder(mean, 2));
      if (reward_family.is_positive()) mean = std::abs(mean);
    }
    return true;
  };
}

MeanUpdate make_switch_update(std::int64_t period, bool is_shuffled) {
  return [=](std::int64_t round, std::span<double> means, Rng& rng) {
    if ((round - 1) % period != 0) return false;
    // The Fisher-Yates shuffle. Always swapping with the neighbour instead rotates the means by one
    // arm.
    for (auto arm = static_cast<int>(means.size()) - 1; arm > 0; --arm) {
      std::swap(means[arm], means[is_shuffled ? rng.uniform_int(arm + 1) : arm - 1]);
    }
    return true;
  };
}

}  // namespace

std::vector<Parameter> append_dynamics_parameters(std::vector<Parameter> parameters) {
  const Kind drift_kind{
      .metadata =
          {.id = "drift",
           .title = "Drifting",
           .summary =
               "Each mean follows a random walk, which is reflected at the ends of its range."},
      .parameters = {{.key = "deviation",
                      .label = "Step deviation",
                      .default_value = 0.01,
                      .range = {.low = 0, .high = 1e3},
                      .slider_range = {.low = 1e-4, .high = 0.1},
                      .help = "The standard deviation, not the variance, of a mean's normal step "
                              "in each round."}}};
  const Kind switch_kind{
      .metadata = {.id = "switch",
                   .title = "Switching",
                   .summary = "The arms exchange their means at regular times."},
      .parameters = {{.key = "period",
                      .label = "Period",
                      .type = Type::integer,
                      .default_value = 250.0,
                      .range = {.low = 1, .high = limits::max_horizon},
                      .slider_range = {.low = 10, .high = 1e4},
                      .help = "The number of rounds between switches."},
                     {.key = "order",
                      .label = "Order",
                      .type = Type::choice,
                      .default_value = "rotate",
                      .help = "Each mean moves on to the next arm, or the means are shuffled.",
                      .choices = {"rotate", "shuffle"}}}};
  parameters.push_back(
      {.key = "change",
       .label = "Change",
       .type = Type::kind,
       .default_value = Omitted{},
       .help = "How the means change. Regret is then against each round's best mean.",
       .kinds = {drift_kind, switch_kind}});
  return append_feedback_parameters(std::move(parameters));
}

std::unique_ptr<Scenario> make_scenario_with_dynamics(
    const Json& environment, GroundTruth ground_truth, const ArmSpecification& arms,
    std::shared_ptr<const Environment> stationary_arms, const ChangingArms::Noise& noise) {
  ground_truth.batch_size = environment.value("batch", 1);
  ground_truth.delay = environment.value("delay", 0);
  ground_truth.moments = arms.moments;
  if (arms.means) ground_truth.set_means(*arms.means);
  ground_truth.is_stationary = !environment.contains("change");
  if (ground_truth.is_stationary)
    return std::make_unique<Bandit>(ground_truth, std::move(stationary_arms));
  const Json& change_input = environment["change"];
  const MeanUpdate update_means =
      change_input["kind"] == "drift"
          ? make_drift_update(change_input["deviation"], ground_truth.reward_family)
          : make_switch_update(change_input["period"], change_input["order"] == "shuffle");
  return std::make_unique<Bandit>(
      ground_truth,
      std::make_shared<ChangingArms>(arms.arm_count, arms.draw_means, noise, update_means));
}

}  // namespace regretlab::finite
