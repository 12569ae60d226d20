#include "core/numeric/optimisation/linear_program.hpp"

#include <gtest/gtest.h>

#include "tests/core/tables.hpp"

namespace regretlab::testing {
namespace {

TEST(LinearProgram, SolvesACoveringProblem) {
  // Minimise 2x + 3y subject to x + y >= 4 and x + 3y >= 6.
  LinearProgram program(parse_matrix("[[-1, -1], [-1, -3]]"), Vector{-4, -6});
  ASSERT_TRUE(program.is_feasible());
  Vector x(2);
  EXPECT_NEAR(program.maximise(Vector{-2, -3}, x).value_or(0), -9, 1e-12);
  EXPECT_NEAR(x[0], 3, 1e-12);
  EXPECT_NEAR(x[1], 1, 1e-12);
  EXPECT_FALSE(program.maximise(Vector{1, -1}, x));
  EXPECT_NEAR(program.maximise(Vector{-1, -10}, x).value_or(0), -6, 1e-12);
}

TEST(LinearProgram, DistinguishesInfeasibleFromSinglePoint) {
  EXPECT_FALSE(LinearProgram(parse_matrix("[[1], [-1]]"), Vector{1, -1.001}).is_feasible());
  LinearProgram single_point_program(parse_matrix("[[1], [-1]]"), Vector{1, -1});
  Vector x(1);
  ASSERT_TRUE(single_point_program.is_feasible());
  EXPECT_NEAR(single_point_program.maximise(Vector{-5}, x).value_or(0), -5, 1e-12);
}

// Beale (1955): the largest-coefficient rule cycles here.
TEST(LinearProgram, DoesNotCycle) {
  LinearProgram program(parse_matrix("[[0.25, -8, -1, 9], [0.5, -12, -0.5, 3], [0, 0, 1, 0]]"),
                        Vector{0, 0, 1});
  Vector x(4);
  EXPECT_NEAR(program.maximise(Vector{0.75, -20, 0.5, -6}, x).value_or(0), 1.25, 1e-12);
}

}  // namespace
}  // namespace regretlab::testing
