#include <gtest/gtest.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "core/experiment/execution/chunk.hpp"
#include "tests/core/fake_interpreter.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {
namespace {

class CustomCode : public ::testing::Test {
 protected:
  void TearDown() override {
    EXPECT_TRUE(fake_interpreter.arm_counts.empty())
        << "fake_interpreter.arm_counts is not empty: a script was not closed";
    fake_interpreter.on_choose = nullptr;
    fake_interpreter.inspect_result.clear();
  }

  static Experiment make_custom_experiment(const std::string& environment,
                                           std::int64_t run_count = 1) {
    return make_experiment(environment, R"({"kind": "custom"})", 20, run_count);
  }

  static Experiment make_two_arm_experiment(std::int64_t run_count = 1) {
    return make_custom_experiment(R"({"kind": "bernoulli", "means": [0.75, 0.25]})", run_count);
  }

  static std::string get_error_message(const std::function<void()>& action) {
    try {
      action();
      return "none";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }
};

TEST_F(CustomCode, UniformPlayHasRegretOfHalfTheGapPerRound) {
  const auto [mean, standard_error] = estimate_final_value(make_two_arm_experiment(400));
  EXPECT_NEAR(mean, 20 * 0.25, 4 * standard_error);
  EXPECT_NEAR(standard_error, 0.25 * std::sqrt(20.0 / 400), 0.01);
}

TEST_F(CustomCode, ErrorReportsRunAndRoundAndPreservesLog) {
  int call_count = 0;
  fake_interpreter.on_choose = [&](double /*round*/, VectorView /*round_input*/) {
    if (++call_count == 2 * 20 + 7) throw ScriptError("broken", 4);
    return 0.0;
  };
  Chunk chunk(make_two_arm_experiment(50), 0, 10, 50);
  EXPECT_EQ(get_error_message([&] { chunk.advance(1e5); }), "run 13, round 7, line 4: broken");
  EXPECT_EQ(chunk.get_log(0), "open");
}

TEST_F(CustomCode, RejectsNonIntegerAndOutOfRangeArms) {
  for (const double arm : {-1.0, 2.0, 0.5, 1e300, std::numeric_limits<double>::infinity(),
                           std::numeric_limits<double>::quiet_NaN()}) {
    fake_interpreter.on_choose = [arm](double /*round*/, VectorView /*round_input*/) {
      return arm;
    };
    const std::string message = get_error_message([] { get_frame(make_two_arm_experiment(), 5); });
    EXPECT_TRUE(message.starts_with("run 1, round 1: choose() returned")) << message;
  }
}

TEST_F(CustomCode, ValidatesInspectResult) {
  const auto get_inspect_error = [](const char* inspect_result) {
    fake_interpreter.inspect_result = inspect_result;
    return get_error_message([] { get_frame(make_two_arm_experiment(), 3); });
  };
  EXPECT_EQ(get_inspect_error("7"), "run 1, round 3: inspect() must return a list");
  EXPECT_EQ(get_inspect_error(R"([{}, {"mean": 1}])"),
            "run 1, round 3: inspect()[1].variance is missing");
  EXPECT_EQ(get_inspect_error(R"([{"alpha": 2, "beta": 1}, {"alpha": 1, "beta": 1}])"), "none");
  // P(X > U) = E X.
  EXPECT_NEAR(get_frame(make_two_arm_experiment(), 3)["arms"][0]["chanceBest"].get<double>(),
              2.0 / 3, 1e-8);
}

TEST_F(CustomCode, SendsFixedActionsOnceAndResampledActionsEachRound) {
  Vector received_values;
  fake_interpreter.on_choose = [&](double /*round*/, VectorView round_input) {
    received_values.insert(received_values.end(), round_input.begin(), round_input.end());
    return 0.0;
  };
  estimate_final_value(make_custom_experiment(
      R"({"kind": "linear", "actions": [[1, 2], [3, 4]], "theta": [1, 0]})"));
  EXPECT_EQ(received_values, (Vector{1, 2, 3, 4}));
  received_values.clear();
  estimate_final_value(make_custom_experiment(
      R"({"kind": "linear", "actionSet": {"kind": "fresh", "count": 3}, "theta": [1, 0]})"));
  EXPECT_EQ(received_values.size(), 20U * 3 * 2);
}

TEST_F(CustomCode, RejectsSetsThatAreNotValidActions) {
  const auto play_set = [](const Vector& coordinates) {
    fake_interpreter.on_choose = [coordinates](double /*round*/, VectorView /*round_input*/) {
      for (double buffer_index = 0; const double coordinate : coordinates)
        Script::handle_request(Script::Request::put, buffer_index++, coordinate);
      return static_cast<double>(coordinates.size());
    };
    return estimate_final_value(
               make_custom_experiment(R"({"kind": "m-sets", "m": 2, "means": [0.25, 0.5, 1]})"))
        .mean;
  };
  EXPECT_DOUBLE_EQ(play_set({2, 0}), 20 * 0.5);
  for (const Vector& coordinates :
       std::vector<Vector>{{}, {0}, {1, 1}, {0, 3}, {0, 0.5}, {0, 1, 2, 0}}) {
    const std::string message = get_error_message([&] { play_set(coordinates); });
    EXPECT_TRUE(message.starts_with("run 1, round 1: choose() returned")) << message;
  }
}

TEST_F(CustomCode, AgentReceivesEpisodeStateAndStep) {
  Vector received_values;
  fake_interpreter.on_choose = [&](double episode, VectorView round_input) {
    if (episode == 2)
      received_values.insert(received_values.end(), round_input.begin(), round_input.end());
    return 0.0;
  };
  estimate_final_value(make_custom_experiment(R"({"kind": "riverswim", "length": 3})"));
  EXPECT_EQ(received_values, (Vector{0, 0, 0, 1, 0, 2}));
}

}  // namespace
}  // namespace regretlab::testing
