#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/experiment/checkpoints.hpp"
#include "core/experiment/execution/chunk.hpp"
#include "core/experiment/execution/replay.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {
namespace {

Experiment make_long_experiment(int run_count) {
  return make_experiment(R"({"kind": "bernoulli", "means": [0.5, 0.45, 0.3]})",
                         R"({"kind": "thompson"})", 20'000, run_count);
}

TEST(Checkpoints, CoverBothAxesWithABoundedCount) {
  for (const std::int64_t horizon : {1, 2, 100, 101, 777, 20'000, 123'456'789, 1'000'000'000}) {
    const auto rounds = compute_checkpoints(horizon);
    EXPECT_EQ(rounds.front(), 1);
    EXPECT_EQ(rounds.back(), horizon);
    EXPECT_LT(rounds.size(), 700);
    for (std::size_t index = 1; index < rounds.size(); ++index) {
      const std::int64_t step = rounds[index] - rounds[index - 1];
      ASSERT_TRUE(step == 1 || (step > 1 && rounds[index] > 100 && 20 * step <= rounds[index] &&
                                100 * step <= horizon));
    }
  }
}

TEST(Chunk, PausesWithinARunAndReportsIncreasingProgress) {
  Chunk chunk(make_long_experiment(2), 0, 0, 2);
  int slice_count = 0;
  for (double progress = 0; progress < 1; ++slice_count) {
    const double next_progress = chunk.advance(0);
    ASSERT_GT(next_progress, progress);
    progress = next_progress;
  }
  EXPECT_GT(slice_count, 4);
  EXPECT_EQ(chunk.get_summary().get_run_count(), 2);
}

TEST(Summary, MergedChunksEqualOneChunk) {
  const auto experiment =
      make_experiment(R"({"kind": "gaussian", "means": [0, 1]})", R"({"kind": "ucb"})", 30, 100);
  const auto serialise_chunk = [&](int first_run, int end_run) {
    Chunk chunk(experiment, 0, first_run, end_run);
    EXPECT_EQ(chunk.advance(60'000), 1);
    return chunk.get_summary().serialise();
  };
  Summary merged_summary = Summary::deserialise(serialise_chunk(0, 37));
  merged_summary.merge(Summary::deserialise(serialise_chunk(37, 100)));
  const auto actual_values = merged_summary.serialise();
  const auto expected_values = serialise_chunk(0, 100);
  for (std::size_t index = 0; index < expected_values.size(); ++index)
    ASSERT_NEAR(actual_values[index], expected_values[index], 1e-9);
}

TEST(Chunk, PairedResultsEqualUnpairedResultsForAnyTimeSlice) {
  const auto experiment = make_experiment(R"({"kind": "gaussian", "arms": 20, "prior": {}})",
                                          R"({"kind": "thompson"}, {"kind": "ucb"})", 110, 40);
  const auto compute_means = [](Chunk chunk, double budget_ms) {
    while (chunk.advance(budget_ms) < 1) {
    }
    return chunk.get_summary().get_means();
  };
  const auto paired_means =
      compute_means(Chunk(experiment, 0, 40, RecordingDetail::everything, 1), 0);
  const RecordLayout layout(*experiment.scenario, 110, RecordingDetail::everything);
  ASSERT_EQ(paired_means.size(), 2 * layout.get_cell_count() + layout.get_paired_cell_count());
  const auto first_means = compute_means(Chunk(experiment, 0, 0, 40), 1000);
  const auto second_means = compute_means(Chunk(experiment, 1, 0, 40), 1000);
  for (std::size_t cell_index = 0; cell_index < first_means.size(); ++cell_index) {
    ASSERT_EQ(paired_means[cell_index], first_means[cell_index]);
    ASSERT_NEAR(paired_means[layout.get_cell_count() + cell_index],
                first_means[cell_index] - second_means[cell_index], 1e-10);
    ASSERT_EQ(paired_means[layout.get_cell_count() + layout.get_paired_cell_count() + cell_index],
              second_means[cell_index]);
  }
}

TEST(Chunk, StoresIndividualRunsOnlyUpToTheLimits) {
  const auto experiment =
      make_experiment(R"({"kind": "gaussian", "means": [0, 1]})", R"({"kind": "ucb"})", 3);
  for (const std::int64_t limit : {max_trace_count, max_final_count}) {
    Chunk chunk(experiment, limit - 40, limit + 50, RecordingDetail::everything, {});
    ASSERT_EQ(chunk.advance(60'000), 1);
    EXPECT_EQ(chunk.recorders()[0].traces().size(), limit == max_trace_count ? 120 : 0);
    EXPECT_EQ(chunk.recorders()[0].finals().size(), limit == max_trace_count ? 90 : 40);
  }
}

TEST(Replay, SeekingInAnyOrderGivesTheSameFrames) {
  const auto experiment = make_long_experiment(1);
  Replay replay(experiment, 0, 0);
  for (const int round : {9000, 1, 20'000, 79, 80, 80, 12'345, 158}) {
    while (replay.seek(round, 0) < 1) {
    }
    EXPECT_EQ(replay.get_frame(), get_frame(experiment, round));
  }
}

}  // namespace
}  // namespace regretlab::testing
