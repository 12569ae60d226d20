#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/catalogue/family.hpp"
#include "core/experiment/sweep.hpp"
#include "core/experiment/sweep_targets.hpp"

namespace regretlab {

inline constexpr int document_format = 1;

// A validated document, ready to run.
struct Experiment {
  std::shared_ptr<const Json> document;  // The document with its defaults filled in.
  std::int64_t horizon = 0;
  std::int64_t run_count = 0;
  std::uint64_t seed = 0;
  std::shared_ptr<const Scenario> scenario;
  std::vector<Plan> plans;         // One plan per policy.
  std::vector<const Kind*> kinds;  // The kind of each policy.
  std::shared_ptr<const std::vector<SweepTarget>>
      sweep_targets;                      // The numbers that a sweep may vary.
  std::shared_ptr<const SweepAxes> axes;  // The sweep's axes, if there is a sweep.

  // True if the two policies are identical except for their labels.
  bool have_same_settings(std::size_t policy_index, std::size_t other_policy_index) const;

  Key get_run_key(std::int64_t run_index) const { return Key(seed).child(run_index); }
};

// Parses and validates the document `text`. Throws InputError.
Experiment read_experiment(std::string_view text);

// Every declaration: the document's own keys, and each family's environments and policies.
Json describe_catalogue();

}  // namespace regretlab
