#include "core/bandit/scenarios/scenario.hpp"

#include <algorithm>
#include <any>
#include <cmath>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "core/bandit/scenarios/bounds.hpp"
#include "core/bandit/scenarios/lai_robbins.hpp"
#include "core/bandit/scenarios/mean_estimates.hpp"
#include "core/bandit/simulation/batch_simulation.hpp"
#include "core/bandit/simulation/kernels/skip_ahead_simulation.hpp"
#include "core/bandit/stopping/optimal_weights.hpp"

namespace regretlab::bandit {

constexpr int max_observed_arms = 26;

void Bandit::set_goal(const Goal& goal) {
  if (!ground_truth_.is_stationary) Scenario::set_goal(goal);
  ground_truth_.goal = goal;
}

std::vector<ScenarioMeasure> Bandit::get_measures() const {
  const bool has_fixed_means = ground_truth_.means && ground_truth_.is_stationary;
  const auto is_degenerate = [](double mean) { return mean == 0 || mean == 1; };
  const bool is_deterministic = has_fixed_means && ground_truth_.is_bounded() &&
                                std::ranges::all_of(*ground_truth_.means, is_degenerate);
  const double reward_width = is_deterministic ? 0 : ground_truth_.get_reward_width();
  double max_gap = has_fixed_means && !is_deterministic
                       ? std::ranges::max(ground_truth_.compute_gaps())
                       : reward_width;
  if (ground_truth_.arm_count == 1) max_gap = 0;
  const double error_range = max_gap > 0 ? 1 : 0;
  std::vector<ScenarioMeasure> measures{{Measure::regret, max_gap},
                                        {Measure::reward, reward_width},
                                        {Measure::optimal_plays, error_range},
                                        {Measure::realised_regret, reward_width}};
  if (!ground_truth_.goal.is_identification()) return measures;
  const double stop_range =
      ground_truth_.goal.is_fixed_confidence() && reward_width > 0 && ground_truth_.arm_count > 1
          ? 1
          : 0;
  measures.insert(measures.end(), {{Measure::wrong, error_range},
                                   {Measure::simple_regret, max_gap},
                                   {Measure::stopped, stop_range},
                                   {Measure::samples, stop_range}});
  if (ground_truth_.goal.is_fixed_confidence())
    measures.insert(measures.end(), {{Measure::right_stop, stop_range},
                                     {Measure::wrong_stop, error_range},
                                     {Measure::undecided}});
  return measures;
}

TimeSolver Bandit::make_time_solver() const {
  return [reward_family =
              ground_truth_.reward_family](VectorView means) -> std::optional<CharacteristicTime> {
    OptimalWeights weight_solver(static_cast<int>(means.size()), reward_family);
    const double characteristic_time = weight_solver.solve(means, 1e-7);
    if (!std::isfinite(characteristic_time)) return std::nullopt;
    return CharacteristicTime{characteristic_time, weight_solver.weights()};
  };
}

std::optional<CharacteristicTime> Bandit::compute_characteristic_time() const {
  if (!ground_truth_.goal.is_identification() || !ground_truth_.means ||
      !ground_truth_.has_known_distribution)
    return std::nullopt;
  return make_time_solver()(*ground_truth_.means);
}

// T* kl(delta, 1 - delta). `delta` is capped at 1/2, above which a random guess suffices.
double Bandit::compute_sample_lower_bound(const CharacteristicTime& characteristic_time) const {
  const double delta = std::min(ground_truth_.goal.delta, 0.5);
  return characteristic_time.time * (1 - 2 * delta) * std::log((1 - delta) / delta);
}

BanditProperties Bandit::compute_properties() const {
  BanditProperties properties{
      {.regret_kind = RegretKind::pseudo, .arm_count = ground_truth_.arm_count}};
  if (ground_truth_.goal.is_fixed_confidence() && ground_truth_.goal.uses_proved_threshold &&
      !ground_truth_.has_known_distribution && !ground_truth_.is_bounded())
    properties.is_unproved = true;
  if (const auto characteristic_time = compute_characteristic_time()) {
    properties.identification = {characteristic_time->time, characteristic_time->weights};
    if (ground_truth_.goal.is_fixed_confidence())
      properties.identification->samples = compute_sample_lower_bound(*characteristic_time);
  }
  if (!ground_truth_.means) return properties;
  properties.means = ground_truth_.means;
  if (!ground_truth_.trial_counts.empty()) properties.estimates = estimate_means(ground_truth_);
  const bool has_counts = std::ranges::any_of(ground_truth_.trial_counts,
                                              [](double trial_count) { return trial_count > 0; });
  if (has_counts && ground_truth_.is_binary() && ground_truth_.arm_count <= max_observed_arms)
    properties.observed_arms =
        summarise_observed_arms(*ground_truth_.means, ground_truth_.trial_counts);
  if (!ground_truth_.is_stationary || !ground_truth_.has_known_distribution) return properties;
  if (const LowerBound bound = compute_lai_robbins_bound(*ground_truth_.means, ground_truth_);
      std::isfinite(bound.constant)) {
    properties.lower_bound = {bound.constant, {bound.allocation}};
  }
  return properties;
}

Json Bandit::get_properties() const { return serialise(compute_properties()); }

std::vector<Bound> Bandit::compute_bounds() const {
  if (!ground_truth_.goal.is_fixed_confidence()) return compute_lower_bounds(ground_truth_);
  const auto characteristic_time = compute_characteristic_time();
  if (!characteristic_time) return {};
  return {{.label = "Lower bound",
           .assumptions =
               "T* kl(δ, 1 − δ). No rule with an error probability of at most δ on every instance "
               "stops sooner on average.",
           .side = Bound::Side::lower,
           .evaluate = [sample_count = compute_sample_lower_bound(*characteristic_time)](
                           double) { return sample_count; },
           .measure = Measure::samples}};
}

// A proved threshold exceeds ln(1/delta) by about 10.
std::optional<double> Bandit::estimate_stopping_time() const {
  const auto characteristic_time =
      ground_truth_.goal.is_fixed_confidence() ? compute_characteristic_time() : std::nullopt;
  if (!characteristic_time) return std::nullopt;
  return 1.5 * characteristic_time->time * (10 - std::log(ground_truth_.goal.delta)) +
         ground_truth_.batch_size + ground_truth_.delay;
}

int Bandit::get_counted_arm_count() const {
  return std::min(ground_truth_.arm_count, max_counted_arms);
}

Plan Bandit::make_plan(const Family& family, const Json& policy) const {
  const auto parsed_policy = std::any_cast<const Policies*>(family.policy_list)
                                 ->read(policy, ground_truth_, ground_truth_.arm_count);
  Plan plan = complete_plan(parsed_policy.plan, [parsed_policy, problem = Problem(ground_truth_)] {
    return parsed_policy.make(problem);
  });
  if (ground_truth_.is_immediate() && !ground_truth_.goal.is_identification())
    plan.make_follower = [parsed_policy, problem = Problem(ground_truth_)](Key /*run_key*/) {
      return parsed_policy.make_plain(problem)->create_follower();
    };
  // Every bound assumes immediate, light-tailed feedback, and compares with one fixed arm.
  std::erase_if(plan.bounds, [this](const Bound& bound) {
    return !ground_truth_.is_immediate() || !ground_truth_.reward_family.is_sub_gaussian() ||
           ground_truth_.goal.is_fixed_confidence() ||
           !(ground_truth_.is_stationary || (ground_truth_.is_adversarial && bound.is_adversarial));
  });
  plan.bounds = clip_bounds(std::move(plan.bounds), ground_truth_);
  return apply_skip_ahead(std::move(plan),
                          [&] { return parsed_policy.make_accelerated(ground_truth_); });
}

Plan Bandit::apply_skip_ahead(
    Plan plan, const std::function<std::unique_ptr<LearnerBatch>()>& make_kernel) const {
  const bool supports_skip_ahead = ground_truth_.is_stationary && ground_truth_.delay == 0 &&
                                   !ground_truth_.goal.is_identification();
  const std::shared_ptr<const LearnerBatch> learners =
      supports_skip_ahead && ground_truth_.horizon >= 1e4 && ground_truth_.arm_count > 1
          ? make_kernel()
          : nullptr;
  if (!learners || !learners->make_skip_ahead) return plan;
  const auto [prototype, estimate_cost] = learners->make_skip_ahead();
  if (!prototype) return plan;
  // Random means are approximated as evenly spaced over the reward scale.
  Vector means = ground_truth_.means.value_or(Vector{});
  for (int arm = 0; !ground_truth_.means && arm < ground_truth_.arm_count; ++arm)
    means.push_back(ground_truth_.get_reward_scale() *
                    (0.25 + 0.25 * arm / ground_truth_.arm_count));
  const double skipped_round_cost = ground_truth_.is_binary() ? 0.003 : 0.06;
  double cost = estimate_cost(means, ground_truth_.horizon);
  // Each feedback batch costs one call, and a competing arm may be played for a whole batch.
  if (ground_truth_.batch_size > 1)
    cost += 4 * ground_truth_.horizon / ground_truth_.batch_size +
            16.0 * ground_truth_.arm_count * ground_truth_.batch_size;
  if (!(cost < ground_truth_.horizon)) return plan;
  plan.skip_ahead_cost =
      std::min(ground_truth_.horizon, cost + skipped_round_cost * ground_truth_.horizon /
                                                 (get_relative_cost() * plan.relative_cost));
  plan.make_simulation = [prototype, learners, environment = environment_,
                          problem = Problem(ground_truth_)] {
    const auto create_rng = [learners](Key key) { return learners->create_rng(key); };
    return make_skip_ahead_simulation(problem, prototype, create_rng, environment->clone());
  };
  return plan;
}

Plan Bandit::complete_plan(Plan plan,
                           std::function<std::unique_ptr<LearnerBatch>()> make_learners) const {
  plan.bytes_per_run +=
      128.0 * ground_truth_.arm_count + 12.0 * (ground_truth_.batch_size + ground_truth_.delay - 1);
  plan.make_simulation = [make = std::move(make_learners), environment = environment_,
                          problem = Problem(ground_truth_)] {
    return std::make_unique<BatchSimulation>(problem, make(), environment->clone());
  };
  if (!ground_truth_.goal.is_identification()) return plan;
  const StoppingRule rule(ground_truth_.arm_count, std::make_shared<const StoppingRule::Config>(
                                                       ground_truth_.reward_family,
                                                       Threshold(ground_truth_), make_oracle()));
  plan.bytes_per_run += 40.0 * ground_truth_.arm_count;
  if (rule.config().oracle) plan.relative_cost += ground_truth_.arm_count;
  plan.make_simulation = [make_batch = plan.make_simulation, problem = Problem(ground_truth_), rule,
                          solve_time = make_time_solver()] {
    return std::make_unique<Identification>(
        problem, std::move(static_cast<BatchSimulation&>(*make_batch())), rule, solve_time);
  };
  return plan;
}

}  // namespace regretlab::bandit
