#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/catalogue/input_error.hpp"
#include "core/experiment/description.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {
namespace {

// Returns a valid document with the JSON merge `patch` applied.
std::string patch_document(const std::string& patch) {
  Json document = Json::parse(
      R"({"environment": {"kind": "bernoulli", "means": [0.5, 0.4]}, "policies": [{"kind": "ucb"}]})");
  document.merge_patch(Json::parse(patch));
  return document.dump();
}

TEST(Document, DefaultsAreFilledInAndAutoIsPreserved) {
  EXPECT_EQ(
      read_experiment(patch_document("{}")).document->dump(),
      R"({"format":1,"environment":{"kind":"bernoulli","means":[0.5,0.4]},)"
      R"("policies":[{"kind":"ucb","delta":"auto","ties":"random"}],"horizon":1000,"runs":1000,"seed":1})");
}

TEST(Document, ErrorsNameTheFieldAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"format": 2, "novel": 1})",
       "format is 2, which needs a newer Regret Lab; this one reads format 1"},
      {R"({"format": "1"})", "format must be 1"},
      {R"({"horizn": 5})", R"(horizn is an unknown key; did you mean "horizon"?)"},
      {R"({"horizon": 10.5})", "horizon must be a whole number, not 10.5"},
      {R"({"horizon": "10"})", R"(horizon must be a number, not "10")"},
      {R"({"title": 3})", "title must be text, not 3"},
      {R"({"environment": null})", "environment is missing"},
      {R"({"environment": {"kind": "Bernouli"}})",
       R"(environment.kind "Bernouli" is unknown; did you mean "bernoulli"?)"},
      {R"({"environment": {"means": []}})", "environment.means must not be empty"},
      {R"({"environment": {"means": [0.5, 1.2]}})",
       "environment.means[1] must be between 0 and 1, not 1.2"},
      {R"({"environment": {"means": [0.5, null]}})",
       "environment.means[1] must be a number, not null"},
      {R"({"environment": {"means": null}})",
       R"(environment.means is missing; give it, or "arms" with "prior")"},
      {R"({"environment": {"means": null, "arms": 3}})",
       R"(environment.prior is missing; "arms" needs it)"},
      {R"({"environment": {"prior": {}}})",
       R"(environment.prior cannot be used with "means"; give "arms" with it instead)"},
      {R"({"environment": {"names": ["a"]}})",
       "environment.names must have one entry for each arm: 2, not 1"},
      {R"({"environment": {"means": {"kind": "one-best", "gap": 0.6}}})",
       "environment.means.gap puts the other means at -0.1, which is not between 0 and 1"},
      {R"({"environment": {"kind": "gaussian", "variance": 0}})",
       "environment.variance must be between 1e-12 and 1e12, not 0"},
      {R"({"policies": []})", "policies must be a list of at least one policy"},
      {R"({"policies": ["ucb"]})", R"(policies[0] must be an object with a "kind", not "ucb")"},
      {R"({"policies": [{"kind": "ucb"}, {"kind": "klucb"}]})",
       R"(policies[1].kind "klucb" is unknown; did you mean "kl-ucb"?)"},
      {R"({"policies": [{"kind": "ucb", "detla": 1}]})",
       R"(policies[0].detla is an unknown key; did you mean "delta"?)"},
      {R"({"policies": [{"kind": "ucb", "ties": "zzz"}]})",
       R"(policies[0].ties "zzz" is unknown; use one of "random", "first")"},
      {R"({"policies": [{"kind": "thompson", "beta": [1, 2, 3]}]})",
       "policies[0].beta must have one entry for each arm: 2, not 3"},
      {R"({"policies": [{"kind": "thompson", "priorMean": 1}]})",
       "policies[0].priorMean applies only where rewards are unbounded"},
  };
  for (const auto& [patch, message] : cases)
    EXPECT_EQ(get_validation_error(patch_document(patch)), message);
}

TEST(Document, InvalidJsonIsRejected) {
  EXPECT_TRUE(get_validation_error("{\n\"runs\": 1,}")
                  .starts_with("The document is not valid JSON: parse error at line 2, column 11"));
  EXPECT_TRUE(get_validation_error(R"({"runs": 1e999})").contains("number overflow"));
  EXPECT_EQ(get_validation_error("[]"), "The document must be an object, not a list");
  EXPECT_EQ(get_validation_error(R"({"runs": 1, "runs": 2})"),
            R"(The document repeats the key "runs")");
  EXPECT_EQ(get_validation_error(std::string(100'000, '[')),
            "The document is nested more than 32 levels deep");
  EXPECT_EQ(get_validation_error("\xEF\xBB\xBF" + patch_document("{}") + "\r\n"), "accepted");
}

TEST(Document, LimitsAcceptTheMaximumAndRejectLargerValues) {
  EXPECT_EQ(get_validation_error(
                patch_document(R"({"horizon": 1e9, "runs": 1e7, "seed": 9007199254740991})")),
            "accepted");
  EXPECT_EQ(get_validation_error(patch_document(R"({"horizon": 1000000001})")),
            "horizon must be between 1 and 1e9, not 1000000001");
  EXPECT_EQ(get_validation_error(patch_document(R"({"runs": 10000001})")),
            "runs must be between 1 and 1e7, not 10000001");
  const auto make_arms_document = [](int arm_count) {
    return patch_document(Json{{"environment", {{"means", std::vector(arm_count, 0)}}}}.dump());
  };
  EXPECT_EQ(get_validation_error(make_arms_document(100'000)), "accepted");
  EXPECT_EQ(get_validation_error(make_arms_document(100'001)),
            "environment.means has 100001 entries; the limit is 100000");
  const auto make_policies_document = [](int policy_count) {
    return patch_document(
        Json{{"policies", std::vector(policy_count, Json{{"kind", "ucb"}})}}.dump());
  };
  EXPECT_EQ(get_validation_error(make_policies_document(64)), "accepted");
  EXPECT_EQ(get_validation_error(make_policies_document(65)),
            "policies has 65 entries; the limit is 64");
}

TEST(Document, LabelsAreUniqueAndShowNonDefaultParameters) {
  const auto experiment = read_experiment(patch_document(
      R"({"policies": [{"kind": "ucb"}, {"kind": "ucb"}, {"kind": "ucb", "delta": 0.01}, {"kind": "moss", "label": "Mine"}]})"));
  EXPECT_EQ(describe(experiment, false)["labels"],
            Json({"UCB", "UCB #2", "UCB (delta 0.01)", "Mine"}));
}

TEST(Document, FormLabelsUseParameterDisplayNames) {
  const auto experiment = read_experiment(patch_document(
      R"({"policies": [{"kind": "ucb", "delta": 0.01, "ties": "first"}, {"kind": "gradient", "baseline": false}]})"));
  EXPECT_EQ(describe(experiment, false)["formLabels"],
            Json({"UCB (δ = 0.01, ties first)", "Gradient bandit (baseline off)"}));
}

TEST(InputError, SeparatesMarkedNamesAndPathsFromUserText) {
  using Kind = InputError::CausePart::Kind;
  const InputError error("x",
                         "needs `means` at " + mark_path("a[1]") + ", not " + quote_text("`b`"));
  EXPECT_STREQ(error.with_path_prefix("sweep").what(),
               R"(sweep.x needs "means" at a[1], not "`b`")");
  std::vector<Kind> kinds;
  for (const auto& part : error.get_cause_parts()) kinds.push_back(part.kind);
  EXPECT_EQ(kinds, (std::vector{Kind::text, Kind::name, Kind::text, Kind::path, Kind::text}));
}

}  // namespace
}  // namespace regretlab::testing
