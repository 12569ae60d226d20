#pragma once

#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "core/experiment/document.hpp"

namespace regretlab::testing {

// Parses the JSON file at `data_path` under tests/data.
Json read_data(const std::filesystem::path& data_path);

// Returns the entries of randomised-exploration.json whose names start with `prefix`. Throws if
// there are none.
std::vector<Json> find_references(const std::string& prefix);
Json get_reference_value(const std::string& name);

// Returns the decimal numbers in `text`, in order.
std::vector<double> parse_numbers(const std::string& text);

// Builds an experiment from `environment` and `policy`, which are JSON text.
Experiment make_experiment(const std::string& environment, const std::string& policy,
                           std::int64_t horizon, std::int64_t run_count = 1);

struct Estimate {
  double mean;
  double standard_error;
};

// Estimates the first policy's total of the measure at `measure_index` at the horizon, over all
// runs.
Estimate estimate_final_value(const Experiment& experiment, int measure_index = 0);

// Returns the watch view's frame for one round of the first policy.
Json get_frame(const Experiment& experiment, std::int64_t round, std::int64_t run_index = 0);

// Reads `policy` from `policy_list`, filling in omitted defaults.
template <class List>
auto read_policy(const List& policy_list, const Json& policy, const auto& ground_truth,
                 const Traits& traits = {}, int arm_count = 0) {
  const std::vector<Kind> kinds = policy_list.get_kinds();
  const Kind& kind =
      *std::ranges::find(kinds, policy["kind"].get<std::string>(),
                         [](const Kind& candidate) { return candidate.metadata.id; });
  return policy_list.read(check_kind(policy, kind.metadata.id, kind.parameters, traits),
                          ground_truth, arm_count);
}

// Returns the message of the InputError that `document` raises, or "accepted".
std::string get_validation_error(const std::string& document);

}  // namespace regretlab::testing
