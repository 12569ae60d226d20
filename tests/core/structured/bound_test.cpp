#include <gtest/gtest.h>

#include "core/families/structured/lower_bound.hpp"
#include "tests/core/structured/instances.hpp"

namespace regretlab::structured {
namespace {

void expect_reference_allocation(const testing::ReferenceInstance& instance,
                                 const Allocation& actual_allocation) {
  const double expected_constant = instance.entry["constant"];
  EXPECT_NEAR(actual_allocation.constant, expected_constant, 1e-6 * expected_constant);
  for (std::size_t arm = 0; const Json& expected_pulls : instance.entry["allocation"]) {
    if (expected_pulls.is_null()) {
      EXPECT_TRUE(std::isinf(actual_allocation.pulls[arm]));
    } else {
      EXPECT_NEAR(actual_allocation.pulls[arm], expected_pulls,
                  1e-5 * std::max(1.0, expected_pulls.get<double>()))
          << "arm " << arm;
    }
    ++arm;
  }
}

TEST(GravesLai, MatchesReferenceValuesWithAndWithoutClosedForms) {
  for (const auto& instance : testing::load_reference_instances()) {
    for (const bool uses_closed_forms : {true, false}) {
      SCOPED_TRACE(instance.name + (uses_closed_forms ? "" : ", without closed forms"));
      expect_reference_allocation(
          instance, compute_optimal_allocation(*instance.structure, instance.means,
                                               {.uses_closed_forms = uses_closed_forms})
                        .value_or(Allocation{-1}));
    }
  }
}

TEST(GravesLai, MatchesReferenceValuesWithAGapFloor) {
  for (const auto& instance : testing::load_reference_instances()) {
    const Json expected_constants = instance.entry.value("eps_constant", Json::object());
    for (const auto& [gap_floor_text, expected_constant] : expected_constants.items()) {
      const auto actual_allocation =
          compute_optimal_allocation(*instance.structure, instance.means,
                                     {.gap_floor = std::stod(gap_floor_text), .tolerance = 1e-6});
      EXPECT_NEAR(actual_allocation.value_or(Allocation{-1}).constant, expected_constant,
                  1e-4 * expected_constant.get<double>())
          << instance.name << " " << gap_floor_text;
    }
  }
}

Json get_scenario_properties(const std::string& environment) {
  return testing::make_experiment(environment, R"({"kind": "sp-k"})", 10)
      .scenario->get_properties();
}

TEST(GravesLai, EdgeCasesGiveExpectedConstantOrNoBound) {
  const auto get_constant = [](const std::string& environment) {
    return get_scenario_properties(environment)["lowerBound"]["constant"].get<double>();
  };
  EXPECT_EQ(
      get_constant(
          R"({"kind": "bernoulli", "means": [0, 1, 0.5], "structure": {"kind": "unimodal"}})"),
      0);
  EXPECT_NEAR(
      get_constant(
          R"({"kind": "bernoulli", "means": [0, 0.5], "structure": {"kind": "lipschitz"}})"),
      0.5 / std::numbers::ln2, 1e-6);
  EXPECT_EQ(get_constant(
                R"({"kind": "bernoulli", "means": [0, 0.5, 0], "structure": {"kind": "sparse"}})"),
            0);
  EXPECT_EQ(
      get_constant(R"({"kind": "gaussian", "means": [2], "structure": {"kind": "unimodal"}})"), 0);
  // Two copies of the best arm and one other arm: the constant is 2 variance / gap.
  EXPECT_NEAR(
      get_constant(
          R"({"kind": "gaussian", "means": [1, 0.5, 1], "structure": {"kind": "linear", "arms": [[1, 0], [0, 1], [1, 0]]}})"),
      4, 1e-5);
  const Json tied_properties = get_scenario_properties(
      R"({"kind": "gaussian", "means": [0, 1, 1], "structure": {"kind": "unimodal"}})");
  EXPECT_FALSE(tied_properties.contains("lowerBound"));
  EXPECT_EQ(tied_properties["unstructuredBound"]["constant"], 2);
}

TEST(Structures, ValidationErrorsNameStructureAndArms) {
  const auto get_error = [](const std::string& fields_json, const std::string& policy_id = "sp-k") {
    return testing::get_validation_error(R"({"environment": {"kind": "bernoulli", )" + fields_json +
                                         R"(}, "policies": [{"kind": ")" + policy_id + R"("}]})");
  };
  EXPECT_EQ(
      get_error(R"("means": [0.3, 0.8, 0.5], "structure": {"kind": "sparse", "level": 0.3})"),
      R"(environment.structure "sparse" does not hold for these means; the nearest fit moves arm 3 from 0.5 to 0.3)");
  EXPECT_EQ(
      get_error(R"("means": [0.2999, 0.8, 0.3001], "structure": {"kind": "sparse", "level": 0.3})"),
      "accepted");
  EXPECT_EQ(
      get_error(R"("means": [0.1, 0.2], "structure": {"kind": "linear", "arms": [[1], [2]]})"),
      R"(environment.structure.kind "linear" needs Gaussian rewards)");
  EXPECT_EQ(
      get_error(R"("means": [0.1, 0.2], "structure": {"kind": "lipschitz", "positions": [1, 1]})"),
      "environment.structure.positions[1] must be above the one before it, which is 1");
  EXPECT_EQ(
      get_error(R"("means": [0.1, 0.2], "structure": {"kind": "rank1", "rows": 2, "cols": 2})"),
      "environment.structure.cols gives a grid of 4 arms, but there are 2");
  EXPECT_EQ(get_error(R"("means": [0.1, 0.2])", "osub"),
            R"(policies[0].kind needs an environment whose structure is "unimodal")");
  EXPECT_EQ(get_error(R"("means": [0.2, 0.2])", "minigame"),
            R"(policies[0].kind "minigame" needs one best arm, and at least one worse)");
}

TEST(Structures, ProjectionPreservesPinnedMeanAndShiftsOthers) {
  const Vector projected_means = fit_means(
      R"({"structure": {"kind": "lipschitz", "L": 0.2}, "means": [0.2, 0.2, 0.9], "pinned": 2})");
  for (int arm = 0; arm < 3; ++arm) EXPECT_NEAR(projected_means[arm], 0.7 + 0.1 * arm, 1e-4);
}

}  // namespace
}  // namespace regretlab::structured
