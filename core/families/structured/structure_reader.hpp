#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/families/structured/policy.hpp"

namespace regretlab::structured {

// Reads and validates the structure that a document declares.

inline constexpr Range wide_range{.low = -1e9, .high = 1e9};

// This family has structures instead of environments. Bernoulli and Gaussian environments may
// declare one.
struct StructureKind {
  Kind kind;
  // Builds the structure from a validated declaration. Throws InputError, with paths relative to
  // the declaration.
  std::unique_ptr<Structure> (*make_structure)(const JsonReader& input, int arm_count,
                                               const RewardFamily& reward_family);
};

const std::vector<StructureKind>& get_structures();

Parameter make_structure_parameter();

std::shared_ptr<Structure> read_structure(const Json& declaration, int arm_count,
                                          const RewardFamily& reward_family);

// Throws InputError unless `reward_family` is Bernoulli or Gaussian. For structures whose oracle
// does more than pool arms.
void validate_bernoulli_or_gaussian(std::string_view structure_id,
                                    const RewardFamily& reward_family);

// The least-squares projection of `means` onto the structure. Leaves the mean of `pinned_arm`
// unchanged if possible.
Vector project_means(const Json& declaration, VectorView means, int pinned_arm = -1);

// Returns project_means() of `means`. Throws InputError unless each mean is within 1e-4 of that
// projection.
Vector check_means(const Json& declaration, VectorView means);

// For the editors: project_means() of the JSON text {"structure", "means", "pinned"}.
Vector fit_means(std::string_view request_json);

}  // namespace regretlab::structured
