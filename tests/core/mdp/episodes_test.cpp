#include <gtest/gtest.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/experiment/execution/chunk.hpp"
#include "core/experiment/execution/replay.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {
namespace {

// `long_mdp` has more steps than `slice_size`, and `wide_mdp` has more state-action pairs.
constexpr auto long_mdp = R"({"kind": "riverswim", "states": 2, "length": 300, "variance": 0.1})";
constexpr auto wide_mdp =
    R"({"kind": "random-mdp", "states": 7, "actions": 41, "length": 3, "knownRewards": false})";

TEST(MdpEpisodes, PartialStepsGiveBitIdenticalTotals) {
  for (const char* environment : {long_mdp, wide_mdp}) {
    for (const char* kind :
         {"psrl", "psrl-dithering", "ucrl2", "ucbvi", "epsilon-greedy", "rlsvi"}) {
      SCOPED_TRACE(kind);
      const auto experiment = make_experiment(environment, Json{{"kind", kind}}.dump(), 4);
      const auto unsliced_simulation = experiment.plans.front().make_simulation();
      const auto sliced_simulation = experiment.plans.front().make_simulation();
      unsliced_simulation->start(std::array{Key(1), Key(2)});
      sliced_simulation->start(std::array{Key(1), Key(2)});
      unsliced_simulation->play(1, 4);
      ASSERT_FALSE(sliced_simulation->run_partial_step());
      sliced_simulation->play(1, 1);
      for (int slice_index = 0; slice_index < 3; ++slice_index)
        sliced_simulation->run_partial_step();
      const auto cloned_simulation = sliced_simulation->clone();
      cloned_simulation->play(2, 3);
      int slice_count = 1;
      while (!cloned_simulation->run_partial_step()) ++slice_count;
      EXPECT_GT(slice_count, 2);
      EXPECT_TRUE(cloned_simulation->run_partial_step());
      cloned_simulation->play(4, 4);
      for (const Measure measure : {Measure::regret, Measure::reward, Measure::optimal_plays})
        EXPECT_TRUE(std::ranges::equal(cloned_simulation->get_totals(measure),
                                       unsliced_simulation->get_totals(measure)));
    }
  }
}

// With one action and deterministic transitions, an episode's value is the sum of the rewards on
// its cycle.
TEST(MdpEpisodes, SlicesSumToFullEpisodeValue) {
  const auto experiment = make_experiment(
      R"({"kind": "mdp", "length": 601, "rewards": [[1], [0], [0.5]],
          "transitions": [[0, 1, 0], [0, 0, 1], [1, 0, 0]]})",
      R"({"kind": "epsilon-greedy"})", 2);
  const Json frame = get_frame(experiment, 2);
  for (const char* key : {"optimalValue", "plannedValue", "reward"}) EXPECT_EQ(frame[key], 301);
}

TEST(MdpEpisodes, SlicesAndSeeksStopInsideAnEpisode) {
  const auto experiment = make_experiment(R"({"kind": "riverswim", "states": 2, "length": 5000})",
                                          R"({"kind": "psrl"})", 3);
  Chunk chunk(experiment, 0, 0, 1);
  int slice_count = 1;
  while (chunk.advance(0) < 1) ++slice_count;
  EXPECT_GT(slice_count, 100);
  EXPECT_EQ(chunk.get_summary().get_means()[2], estimate_final_value(experiment).mean);

  // Seek back to episode 2 while episode 3 is partly simulated.
  Replay replay(experiment, 0, 0);
  while (replay.seek(3, 0) < 0.5) {
  }
  for (int slice_index = 0; slice_index < 30; ++slice_index) ASSERT_LT(replay.seek(3, 0), 1);
  while (replay.seek(2, 0) < 1) {
  }
  EXPECT_EQ(replay.get_frame(), get_frame(experiment, 2));
}

}  // namespace
}  // namespace regretlab::testing
