#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <limits>

#include "core/numeric/random/rng.hpp"
#include "tests/core/structured/instances.hpp"

namespace regretlab::structured {
namespace {

TEST(StructureOracles, MatchReferenceValues) {
  const auto instances = testing::load_reference_instances();
  const Json cases = testing::read_data("oracle-cases.json");
  ASSERT_EQ(cases.size(), 126);
  for (const Json& test_case : cases) {
    const auto& instance = *std::ranges::find(instances, test_case["instance"].get<std::string>(),
                                              &testing::ReferenceInstance::name);
    Vector alternative;
    const double oracle_cost = instance.structure->find_best_response(
        {test_case["m"].get<Vector>(), test_case["w"].get<Vector>()}, test_case["j"], alternative);
    EXPECT_NEAR(oracle_cost, test_case["value"], 1e-6) << test_case.dump();
  }
}

// A structure's definition, independent of its oracle: maps a point of the unit cube to a member,
// or to an empty vector.
struct StructureDefinition {
  std::string declaration;
  std::function<Vector(const Vector& point)> map_to_member;
};

std::vector<StructureDefinition> list_definitions() {
  const auto make_filter = [](auto predicate) {
    return [predicate](const Vector& x) { return predicate(x) ? x : Vector{}; };
  };
  return {
      {R"({"kind": "unconstrained"})", [](const Vector& x) { return x; }},
      {R"({"kind": "sparse", "s": 2, "level": 0.25})", make_filter([](const Vector& x) {
         return std::ranges::min(x) >= 0.25 && std::ranges::count(x, 0.25) >= 2;
       })},
      {R"({"kind": "unimodal"})", make_filter([](const Vector& x) {
         const auto peak = std::ranges::max_element(x);
         return std::is_sorted(x.begin(), peak) && std::is_sorted(peak, x.end(), std::greater{});
       })},
      {R"({"kind": "lipschitz", "L": 1, "positions": [0, 0.125, 0.375, 0.5]})",
       make_filter([](const Vector& x) {
         return std::abs(x[0] - x[1]) <= 0.125 && std::abs(x[1] - x[2]) <= 0.25 &&
                std::abs(x[2] - x[3]) <= 0.125;
       })},
      {R"({"kind": "categorised", "categories": [7, 3, 7, 3]})", make_filter([](const Vector& x) {
         return std::min(x[0], x[2]) >= std::max(x[1], x[3]) ||
                std::min(x[1], x[3]) >= std::max(x[0], x[2]);
       })},
      {R"({"kind": "rank1", "rows": 2, "cols": 2})",
       [](const Vector& x) { return Vector{x[0] * x[2], x[0] * x[3], x[1] * x[2], x[1] * x[3]}; }},
      {R"({"kind": "linear", "arms": [[1, 0, 1], [0, 1, 0], [0.5, 0.5, 0.5], [0.25, 1, 0.25]]})",
       [](const Vector& x) {
         const double a = x[0] + x[1] / 16;
         const double b = x[2] + x[3] / 16;
         return Vector{a, b, (a + b) / 2, a / 4 + b};
       }}};
}

std::vector<Vector> list_grid_members(const StructureDefinition& definition) {
  std::vector<Vector> members;
  for (int cell_index = 0; cell_index < 16 * 16 * 16 * 16; ++cell_index) {
    Vector point;
    for (int shift = 0; shift < 16; shift += 4)
      point.push_back((1 + ((cell_index >> shift) & 15)) / 16.0);
    if (Vector member = definition.map_to_member(point); !member.empty())
      members.push_back(std::move(member));
  }
  return members;
}

void expect_matches_grid_search(Structure& structure, const std::vector<Vector>& members,
                                const Json& declaration, Rng& rng) {
  Vector means(4);
  Vector weights(4);
  for (double& mean : means) mean = 0.1 + 0.8 * rng.uniform();
  for (double& weight : weights) weight = 0.1 + rng.uniform();
  const int arm = rng.uniform_int(4);
  double min_grid_cost = std::numeric_limits<double>::infinity();
  for (const Vector& member : members) {
    if (member[structure.find_challenger(member, arm)] >= member[arm])
      min_grid_cost = std::min(min_grid_cost, structure.compute_cost({means, weights}, member));
  }
  Vector alternative;
  const double oracle_cost = structure.find_best_response({means, weights}, arm, alternative);
  // No grid member has a lower cost, and the oracle's result is a valid alternative.
  EXPECT_LE(oracle_cost, min_grid_cost + 1e-9);
  EXPECT_GE(oracle_cost, min_grid_cost - 0.03);
  EXPECT_GE(alternative[structure.find_challenger(alternative, arm)], alternative[arm] - 1e-9);
  EXPECT_NO_THROW(check_means(declaration, alternative));
}

TEST(StructureOracles, AgreeWithBruteForce) {
  Rng rng(Key(1));
  for (const StructureDefinition& definition : list_definitions()) {
    SCOPED_TRACE(definition.declaration);
    const Json declaration = Json::parse(definition.declaration);
    const auto members = list_grid_members(definition);
    for (int trial_index = 0; trial_index < 4; ++trial_index) {
      const bool is_gaussian = trial_index % 2 == 0 || declaration["kind"] == "linear";
      const auto structure = read_structure(
          declaration, 4, is_gaussian ? RewardFamily::make_gaussian(0.25) : RewardFamily{});
      expect_matches_grid_search(*structure, members, declaration, rng);
    }
  }
}

}  // namespace
}  // namespace regretlab::structured
