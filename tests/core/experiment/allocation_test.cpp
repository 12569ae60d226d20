#include <gtest/gtest.h>
#include <sanitizer/allocator_interface.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/experiment/families.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {
namespace {

int allocation_count = 0;

TEST(RoundLoop, LinearAndMdpRunsDoNotAllocate) {
  __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void*, std::size_t) { ++allocation_count; }, [](const volatile void*) {});
  int tested_count = 0;
  for (const auto& directory_entry :
       std::filesystem::directory_iterator(TEST_DATA "/environments")) {
    const Json environment = read_data(directory_entry.path())["environment"];
    for (const Family& family : get_families()) {
      const auto matches_environment = [&](const EnvironmentKind& kind) {
        return environment["kind"] == kind.kind.metadata.id;
      };
      if (!matches_trait(family.name, {"linear", "logistic", "spectral", "control", "mdp"}) ||
          std::ranges::none_of(family.environments, matches_environment)) {
        continue;
      }
      for (const Kind& policy : family.policies) {
        if (policy.metadata.id == "custom") continue;  // Custom code runs in the interpreter.
        const Json policy_document{{"kind", policy.metadata.id}};
        const Json document{{"environment", environment},
                            {"policies", Json::array({policy_document})}};
        if (get_validation_error(document.dump()).starts_with("policies[0].kind")) continue;
        const Experiment experiment =
            make_experiment(environment.dump(), policy_document.dump(), 600);
        const auto simulation = experiment.plans.front().make_simulation();
        allocation_count = 0;
        simulation->start(std::array{Key(1)});
        while (!simulation->run_partial_step()) {
        }
        ASSERT_GT(allocation_count, 0);
        allocation_count = 0;
        simulation->play(1, 600);
        const int round_allocation_count = allocation_count;
        EXPECT_EQ(round_allocation_count, 0) << policy.metadata.id << " on " << environment.dump();
        ++tested_count;
      }
    }
  }
  EXPECT_GT(tested_count, 50);
}

}  // namespace
}  // namespace regretlab::testing
