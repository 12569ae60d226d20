#pragma once

// Factory functions for the most common parameter declarations.
#include <string_view>

#include "core/catalogue/parameter.hpp"

namespace regretlab {

using DefaultValue = decltype(Parameter::default_value);

Parameter declare_number(std::string_view key, std::string_view label, DefaultValue default_value,
                         Range range, Range slider_range, std::string_view help);
Parameter declare_integer(std::string_view key, std::string_view label, DefaultValue default_value,
                          Range range, Range slider, std::string_view help);
Parameter declare_list(std::string_view key, std::string_view label, DefaultValue default_value,
                       Range range, std::string_view help);
Parameter declare_table(std::string_view key, std::string_view label, DefaultValue default_value,
                        Range range, std::string_view help);
// The first of `choices` is the default. The target enumeration must list its values in the same
// order.
Parameter declare_choice(std::string_view key, std::string_view label,
                         std::vector<std::string_view> choices, std::string_view help);
Parameter declare_flag(std::string_view key, std::string_view label, bool default_value,
                       std::string_view help);

// Declares a list of display names, which do not affect any result.
Parameter declare_names(
    std::string_view help = "One for each arm. A blank name shows the arm's number.",
    std::string_view key = "names", std::string_view label = "Names");

}  // namespace regretlab
