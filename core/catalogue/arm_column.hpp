#pragma once

// Helpers for environments whose "table" has an arm number, counted from 1, in its first column.
#include <string_view>
#include <vector>

#include "core/catalogue/declare.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab {

// Declares the "table" and "names" parameters.
std::vector<Parameter> make_arm_column_parameters(std::string_view label,
                                                  DefaultValue default_value,
                                                  std::string_view help);

// Returns each arm's row count. Throws InputError unless every arm has at least one row and "names"
// has one entry per arm.
Vector count_rows_per_arm(const Json& environment, const Matrix& table, int max_arm_count);

}  // namespace regretlab
