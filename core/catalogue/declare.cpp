#include "core/catalogue/declare.hpp"

namespace regretlab {
namespace {

Parameter override_type(Type type, Parameter parameter) {
  parameter.type = type;
  return parameter;
}

}  // namespace

Parameter declare_number(std::string_view key, std::string_view label, DefaultValue default_value,
                         Range range, Range slider_range, std::string_view help) {
  return {.key = key,
          .label = label,
          .default_value = default_value,
          .range = range,
          .slider_range = slider_range,
          .help = help};
}

Parameter declare_integer(std::string_view key, std::string_view label, DefaultValue default_value,
                          Range range, Range slider_range, std::string_view help) {
  return override_type(Type::integer,
                       declare_number(key, label, default_value, range, slider_range, help));
}

Parameter declare_list(std::string_view key, std::string_view label, DefaultValue default_value,
                       Range range, std::string_view help) {
  return override_type(Type::numbers,
                       declare_number(key, label, default_value, range, {0, 0}, help));
}

Parameter declare_table(std::string_view key, std::string_view label, DefaultValue default_value,
                        Range range, std::string_view help) {
  return override_type(Type::table, declare_list(key, label, default_value, range, help));
}

Parameter declare_choice(std::string_view key, std::string_view label,
                         std::vector<std::string_view> choices, std::string_view help) {
  return {.key = key,
          .label = label,
          .type = Type::choice,
          .default_value = choices.front(),
          .help = help,
          .choices = std::move(choices)};
}

Parameter declare_flag(std::string_view key, std::string_view label, bool default_value,
                       std::string_view help) {
  return {
      .key = key, .label = label, .type = Type::flag, .default_value = default_value, .help = help};
}

Parameter declare_names(std::string_view help, std::string_view key, std::string_view label) {
  return {
      .key = key, .label = label, .type = Type::texts, .default_value = Omitted{}, .help = help};
}

}  // namespace regretlab
