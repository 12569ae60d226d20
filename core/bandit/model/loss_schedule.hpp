#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/catalogue/json_access.hpp"
#include "core/catalogue/parameter.hpp"

namespace regretlab::bandit {

// Mean losses that are fixed before play, for arms or for a semibandit's coordinates.
struct LossSchedule {
  int column_count;
  // Returns the mean losses of `round`. It may store them in `scratch`, which has `column_count`
  // entries.
  std::function<VectorView(std::int64_t round, std::span<double> scratch)> get_means;
  // If true, each loss is a Bernoulli draw with that mean.
  bool is_noisy = false;
};

// Declares and reads the "table" key. Reading throws InputError if the table has fewer rows than
// `horizon`.
Parameter make_loss_table_parameter(bool is_required, std::string_view label,
                                    std::string_view help);
LossSchedule read_loss_table(const JsonReader& reader, std::int64_t horizon);

// Declares and reads a schedule that cycles through phases.
std::vector<Parameter> make_switching_parameters();
LossSchedule read_switching(const JsonReader& reader);

Parameter make_period_parameter(std::string_view help);
Parameter make_noisy_parameter();

}  // namespace regretlab::bandit
