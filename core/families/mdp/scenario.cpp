#include "core/families/mdp/scenario.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "core/families/mdp/follower.hpp"
#include "core/families/mdp/properties.hpp"
#include "core/families/mdp/simulation.hpp"

namespace regretlab::mdp {
namespace {

class EpisodicScenario final : public Scenario {
 public:
  explicit EpisodicScenario(GroundTruth truth) : truth_(std::move(truth)) {}

  std::vector<ScenarioMeasure> get_measures() const override {
    const bool is_random =
        truth_.branching_factor > 1 || truth_.reward_variance > 0 || !truth_.is_fixed;
    const double reward_range = is_random ? truth_.episode_length : 0;
    const double regret_range = truth_.action_count > 1 ? reward_range : 0;
    return {{Measure::regret, regret_range},
            {Measure::reward, reward_range},
            {Measure::optimal_plays, regret_range > 0 ? 1.0 : 0.0}};
  }

  std::string_view get_horizon_unit() const override { return "episode"; }

  double get_relative_cost() const override {
    const double transition_count =
        truth_.get_pair_count() *
        std::max(std::min(truth_.state_count, 64), truth_.branching_factor);
    return 2 * truth_.episode_length + transition_count * (truth_.episode_length + 30) / 100;
  }

  Json get_properties() const override {
    MdpProperties properties{{.regret_kind = RegretKind::pseudo, .unit = get_horizon_unit()}};
    // The tables are included only for a fixed MDP within the display limits of 12 states and 6
    // actions.
    if (!truth_.is_fixed || truth_.state_count > 12 || truth_.action_count > 6)
      return serialise(properties);
    const Model model = truth_.build_fixed_model();
    auto& rewards = properties.rewards.emplace(truth_.state_count, truth_.action_count);
    auto& transitions = properties.transitions.emplace();
    for (int pair_index = 0; pair_index < truth_.get_pair_count(); ++pair_index) {
      const int state = pair_index / truth_.action_count;
      const int action = pair_index % truth_.action_count;
      rewards(state, action) = model.rewards[pair_index];
      for (const auto& [next_state, probability] : model.transitions[pair_index])
        transitions.push_back({1.0 * state, 1.0 * action, 1.0 * next_state, probability});
    }
    return serialise(properties);
  }

  Plan make_plan(const Family& /*family*/, const Json& policy) const override {
    const auto parsed_policy = get_policies().read(policy, truth_);
    Plan plan = parsed_policy.plan;
    plan.bytes_per_run += 1000 + truth_.get_pair_count() * (2 * truth_.estimate_row_bytes() +
                                                            12.0 * truth_.episode_length);
    plan.make_follower = [parsed_policy, truth = truth_](Key run_key) {
      return make_follower(truth, parsed_policy.make_plain(truth), run_key);
    };
    plan.make_simulation = [parsed_policy, truth = truth_] {
      const auto shared_instance =
          truth.is_fixed ? std::make_shared<Instance>(truth, Key(0)) : nullptr;
      return make_separate_runs([=](Key run_key) {
        return std::make_unique<EpisodicRun>(
            truth, parsed_policy.make(truth),
            shared_instance ? shared_instance : std::make_shared<Instance>(truth, run_key),
            run_key);
      });
    };
    return plan;
  }

 private:
  GroundTruth truth_;
};

}  // namespace

Parameter make_states_parameter(double default_value) {
  return declare_integer(
      "states", "States S", default_value, {2, max_state_count}, {2, 40},
      "The number of states. They are numbered from 0, and each episode starts in state 0.");
}

Parameter make_length_parameter(double default_value) {
  return declare_integer("length", "Episode length h", default_value, {1, 10'000}, {1, 100},
                         "The number of actions in an episode. The horizon counts episodes.");
}

EnvironmentKind make_mdp_kind(const KindMetadata& metadata, std::vector<Parameter> parameters,
                              GroundTruth (*read_ground_truth)(JsonReader input),
                              bool knows_rewards) {
  parameters.push_back(declare_flag(
      "knownRewards", "Rewards are known", knows_rewards,
      "If off, agents must learn the mean rewards as well as the transition probabilities."));
  parameters.push_back(declare_number("variance", "Reward noise σ²", 0.0, {0, 1e6}, {0, 1},
                                      "The variance of normal noise on each reward."));
  return {
      .kind = {metadata, std::move(parameters)},
      .families = {"mdp"},
      .make_scenario = [read_ground_truth](const Json& environment, std::int64_t episode_count) {
        const JsonReader input(environment);
        GroundTruth truth = read_ground_truth(input);
        truth.episode_count = static_cast<double>(episode_count);
        truth.knows_rewards = input.get_flag("knownRewards");
        truth.reward_variance = input.get_number("variance");
        return std::make_unique<EpisodicScenario>(truth);
      }};
}

}  // namespace regretlab::mdp
