#include "core/catalogue/arm_column.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/catalogue/argument_reader.hpp"
#include "core/catalogue/input_error.hpp"

namespace regretlab {

std::vector<Parameter> make_arm_column_parameters(std::string_view label,
                                                  DefaultValue default_value,
                                                  std::string_view help) {
  Parameter table =
      declare_table("table", label, default_value, {.low = -1e15, .high = 1e15}, help);
  table.max_length = 10'000'000;
  return {table, declare_names()};
}

Vector count_rows_per_arm(const Json& environment, const Matrix& table, int max_arm_count) {
  Vector row_counts;
  const double* const arm_numbers = table.column(0).data();
  for (int row_index = 0; row_index < table.rows(); ++row_index) {
    const double arm = arm_numbers[row_index];
    if (arm < 1 || arm > max_arm_count || arm != std::trunc(arm)) {
      throw InputError(
          "table" + format_subscript(row_index) + "[0]",
          "must be an arm from 1 to " + to_text(max_arm_count) + ", not " + to_text(arm));
    }
    const auto arm_number = static_cast<std::size_t>(arm);
    if (arm_number > row_counts.size()) row_counts.resize(arm_number);
    ++row_counts[arm_number - 1];
  }
  for (int arm = 0; arm < std::ssize(row_counts); ++arm) {
    if (row_counts[arm] == 0) throw InputError("table", "has no row for arm " + to_text(arm + 1));
  }
  check_name_count(environment, static_cast<int>(row_counts.size()));
  return row_counts;
}

}  // namespace regretlab
