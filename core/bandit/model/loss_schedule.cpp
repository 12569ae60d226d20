#include "core/bandit/model/loss_schedule.hpp"

#include <cmath>
#include <memory>
#include <numbers>

#include "core/catalogue/declare.hpp"
#include "core/catalogue/input_error.hpp"

namespace regretlab::bandit {
namespace {

constexpr Range loss_range{.low = 0, .high = 1};

// Returns a schedule that uses row get_row_index(round) of `table`, wrapping around at the end.
LossSchedule make_row_schedule(const Matrix& table,
                               std::function<std::int64_t(std::int64_t)> get_row_index) {
  return {.column_count = table.cols(),
          .get_means = [columns = std::make_shared<const Matrix>(table.transposed()),
                        get_row_index = std::move(get_row_index)](std::int64_t round,
                                                                  std::span<double>) {
            return columns->column(static_cast<int>(get_row_index(round) % columns->cols()));
          }};
}

}  // namespace

Parameter make_noisy_parameter() {
  return declare_flag("noisy", "Random losses", true,
                      "Each loss is 1 with the given probability, and otherwise 0. If off, each "
                      "loss equals its mean.");
}

Parameter make_period_parameter(std::string_view help) {
  return declare_integer("period", "Period", 250.0, {.low = 1, .high = limits::max_horizon},
                         {.low = 1, .high = 1e4}, help);
}

Parameter make_loss_table_parameter(bool is_required, std::string_view label,
                                    std::string_view help) {
  Parameter table_parameter = declare_table(
      "table", label, is_required ? DefaultValue(Required{}) : Omitted{}, loss_range, help);
  table_parameter.max_length = 5'000'000;
  return table_parameter;
}

LossSchedule read_loss_table(const JsonReader& reader, std::int64_t horizon) {
  const Matrix table = reader.get_table("table");
  if (table.rows() < horizon) {
    throw make_too_few_rows_error("table", table.rows(), static_cast<double>(horizon));
  }
  if (table.cols() > limits::max_arm_count) {
    throw InputError("table[0]", "has " + to_text(table.cols()) + " entries; the limit is " +
                                     to_text(limits::max_arm_count));
  }
  return make_row_schedule(table, [](std::int64_t round) { return round - 1; });
}

std::vector<Parameter> make_switching_parameters() {
  return {declare_table("phases", "Phases", Required{}, loss_range,
                        "A row of mean losses for each phase. After the last comes the first."),
          make_period_parameter("The number of rounds in the first phase."),
          declare_number("growth", "Growth", 1.0, {.low = 1, .high = 100}, {.low = 1, .high = 3},
                         "Each phase lasts this many times as long as the one before."),
          make_noisy_parameter()};
}

// With growth g, the first p phases last period (g^p - 1)/(g - 1) rounds in total.
LossSchedule read_switching(const JsonReader& reader) {
  const auto get_phase_index = [period = reader.get_number("period"),
                                growth_rate = reader.get_number("growth") - 1](std::int64_t round) {
    const double elapsed_periods = static_cast<double>(round - 1) / period;
    return static_cast<std::int64_t>(growth_rate == 0 ? elapsed_periods
                                                      : std::log1p(elapsed_periods * growth_rate) /
                                                            std::log1p(growth_rate) * (1 + 1e-14));
  };
  LossSchedule schedule = make_row_schedule(reader.get_table("phases"), get_phase_index);
  schedule.is_noisy = reader.get_flag("noisy");
  return schedule;
}

}  // namespace regretlab::bandit
