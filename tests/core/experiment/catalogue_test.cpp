// Runs every policy on every example in tests/data/environments that accepts it.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "core/catalogue/input_error.hpp"
#include "core/experiment/checkpoints.hpp"
#include "core/experiment/execution/chunk.hpp"
#include "core/experiment/families.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {
namespace {

// Finds the policy `id` for `environment_id`. If several families define that id, the first in the
// environment's family order takes precedence.
const Kind* find_policy(const std::string& environment_id, std::string_view id) {
  for (const Family& family : get_families()) {
    for (const EnvironmentKind& entry : family.environments) {
      if (entry.kind.metadata.id != environment_id) continue;
      for (const std::string_view family_name : entry.families) {
        for (const Kind& policy :
             std::ranges::find(get_families(), family_name, &Family::name)->policies) {
          if (policy.metadata.id == id) return &policy;
        }
      }
    }
  }
  return nullptr;
}

// Calls check_pair(document, kind) for each valid pair of environment and policy.
void for_each_valid_pair(const std::function<void(const Json&, const Kind&)>& check_pair) {
  for (const auto& directory_entry :
       std::filesystem::directory_iterator(TEST_DATA "/environments")) {
    Json document = read_data(directory_entry.path());
    document["runs"] = 3;
    for (const Family& family : get_families()) {
      for (const Kind& policy : family.policies) {
        if (find_policy(document["environment"]["kind"], policy.metadata.id) != &policy) continue;
        document["policies"] = Json::array({{{"kind", policy.metadata.id}}});
        if (get_validation_error(document.dump()).starts_with("policies[0]")) continue;
        SCOPED_TRACE(document.dump());
        check_pair(document, policy);
      }
    }
  }
}

std::vector<double> compute_means(const Experiment& experiment, int first_run, int end_run,
                                  double budget_ms) {
  Chunk chunk(experiment, 0, first_run, end_run);
  while (chunk.advance(budget_ms) < 1) {
  }
  return chunk.get_summary().get_means();
}

std::vector<Json> get_extreme_values(const Parameter& parameter) {
  if (parameter.type == Type::flag) return {true, false};
  if (parameter.type == Type::choice) return {parameter.choices.begin(), parameter.choices.end()};
  if (parameter.type > Type::per_arm || parameter.type == Type::text) return {};
  return {parameter.range.low, parameter.range.high};
}

TEST(Catalogue, EveryEntryIsExercised) {
  std::set<const Kind*> policies;
  std::set<std::string> environments;
  for_each_valid_pair([&](const Json& document, const Kind& policy) {
    policies.insert(&policy);
    environments.insert(document["environment"]["kind"]);
  });
  for (const Family& family : get_families()) {
    for (const Kind& policy : family.policies) {
      EXPECT_TRUE(policies.contains(&policy)) << policy.metadata.id;
      EXPECT_FALSE(policy.metadata.summary.empty() || policy.metadata.formulas.empty())
          << policy.metadata.id;
    }
    for (const auto& environment : family.environments) {
      EXPECT_TRUE(environments.contains(std::string(environment.kind.metadata.id)))
          << environment.kind.metadata.id;
    }
  }
}

TEST(Catalogue, NormalisedDocumentsRoundTrip) {
  for_each_valid_pair([](const Json& document, const Kind& /*policy*/) {
    const std::string normalised_text = read_experiment(document.dump()).document->dump();
    EXPECT_EQ(read_experiment(normalised_text).document->dump(), normalised_text);
  });
}

TEST(Catalogue, ResultsAreIndependentOfRunBatchAndTimeSlice) {
  for_each_valid_pair([](const Json& document, const Kind& /*policy*/) {
    const Experiment experiment = read_experiment(document.dump());
    const std::size_t last_checkpoint = compute_checkpoints(experiment.horizon).size() - 1;
    const auto batch_means = compute_means(experiment, 0, 3, 1000);
    EXPECT_EQ(batch_means, compute_means(experiment, 0, 3, 0));
    double total_regret = 0;
    double magnitude = 0;  // Regrets against an adversary may cancel.
    for (int run_index = 0; run_index < 3; ++run_index) {
      const double regret =
          compute_means(experiment, run_index, run_index + 1, 1000)[last_checkpoint];
      total_regret += regret;
      magnitude += std::abs(regret);
    }
    EXPECT_NEAR(total_regret / 3, batch_means[last_checkpoint], 1e-12 * magnitude);
    EXPECT_EQ(get_frame(experiment, experiment.horizon, 2)["primaryTotal"],
              compute_means(experiment, 2, 3, 1000)[last_checkpoint]);
  });
}

TEST(Catalogue, ParameterExtremesGiveFiniteResults) {
  for_each_valid_pair([](const Json& document, const Kind& policy) {
    const Json normalised_policy = (*read_experiment(document.dump()).document)["policies"][0];
    for (const Parameter& parameter : policy.parameters) {
      if (!parameter.required_trait.empty() && !normalised_policy.contains(parameter.key)) continue;
      for (const Json& value : get_extreme_values(parameter)) {
        Json modified_document = document;
        modified_document["policies"][0] = normalised_policy;
        modified_document["policies"][0][parameter.key] = value;
        SCOPED_TRACE(modified_document["policies"].dump());
        if (parameter.key == "priorMean" &&
            get_validation_error(modified_document.dump()).contains("never negative"))
          modified_document["policies"][0][parameter.key] = 1e-9;
        const Experiment experiment = read_experiment(modified_document.dump());
        EXPECT_TRUE(std::ranges::all_of(compute_means(experiment, 0, 2, 1000),
                                        [](double mean) { return std::isfinite(mean); }));
        // JSON writes NaN and infinities as null.
        for (const std::int64_t round : {std::int64_t{1}, experiment.horizon}) {
          EXPECT_FALSE(get_frame(experiment, round).dump().contains("null"))
              << "in round " << round;
        }
      }
    }
  });
}

}  // namespace
}  // namespace regretlab::testing
