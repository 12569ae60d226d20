#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/catalogue/separate_runs.hpp"
#include "core/experiment/description.hpp"
#include "core/experiment/execution/chunk.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {
namespace {

// A run with reward `reward_per_round` and cost 1 in each round.
class ConstantRewardRun final : public Run {
 public:
  explicit ConstantRewardRun(double reward_per_round) : reward_per_round_(reward_per_round) {}

  void play(std::int64_t /*first_round*/, std::int64_t last_round) override {
    totals[Measure::cost] = static_cast<double>(last_round);
    totals[Measure::reward] = reward_per_round_ * static_cast<double>(last_round);
  }
  void watch_round(std::int64_t round, Json& /*frame*/) override { play(round, round); }
  std::unique_ptr<Run> clone() const override { return std::make_unique<ConstantRewardRun>(*this); }

 private:
  double reward_per_round_;
};

class ScenarioWithoutRegret final : public Scenario {
 public:
  std::vector<ScenarioMeasure> get_measures() const override {
    return {{Measure::reward}, {Measure::cost}};
  }
  double get_relative_cost() const override { return 1; }
  Json get_properties() const override { return serialise(ScenarioProperties{}); }
  Plan make_plan(const Family& /*family*/, const Json& policy) const override {
    const double reward_per_round = policy["kind"] == "uniform" ? 2 : 5;
    return {.bytes_per_run = 100, .make_simulation = [reward_per_round] {
              return make_separate_runs([=](Key /*run*/) {
                return std::make_unique<ConstantRewardRun>(reward_per_round);
              });
            }};
  }
};

// Two runs of three rounds. The reward per round is 2 for policy 0 and 5 for policy 1.
Experiment create_experiment_without_regret() {
  Experiment experiment = read_experiment(R"({
      "environment": {"kind": "bernoulli", "means": [0.5, 0.4]}, "horizon": 3, "runs": 2,
      "policies": [{"kind": "uniform"}, {"kind": "thompson"}]})");
  experiment.scenario = std::make_shared<ScenarioWithoutRegret>();
  experiment.plans.clear();
  for (const Json& policy : (*experiment.document)["policies"])
    experiment.plans.push_back(experiment.scenario->make_plan(Family{}, policy));
  return experiment;
}

TEST(PrimaryMeasure, IsDescribedWithoutARegretKind) {
  const Json description = describe(create_experiment_without_regret());
  EXPECT_EQ(description["primaryMeasure"], "reward");
  EXPECT_EQ(description["measures"], Json({"reward", "cost"}));
  EXPECT_EQ(description["properties"], Json::object());
}

TEST(PrimaryMeasure, IsTheOnlySeriesAtTheLowestDetail) {
  Chunk chunk(create_experiment_without_regret(), 0, 2, RecordingDetail::primary, 0);
  ASSERT_EQ(chunk.advance(60'000), 1);
  // Policy 0's totals, policy 1's totals, and their paired differences.
  EXPECT_EQ(chunk.get_summary().get_means(), (Vector{2, 4, 6, 5, 10, 15, 3, 6, 9}));
}

TEST(PrimaryMeasure, IsStoredForSingleRuns) {
  Chunk chunk(create_experiment_without_regret(), 0, 2, RecordingDetail::everything, 0);
  ASSERT_EQ(chunk.advance(60'000), 1);
  EXPECT_EQ(chunk.recorders()[1].traces(), (std::vector<float>{5, 10, 15, 5, 10, 15}));
  EXPECT_EQ(chunk.recorders()[1].finals(), (Vector{15, 15}));
}

TEST(PrimaryMeasure, IsTheTotalInAReplayFrame) {
  EXPECT_EQ(get_frame(create_experiment_without_regret(), 2)["primaryTotal"], 4);
}

}  // namespace
}  // namespace regretlab::testing
