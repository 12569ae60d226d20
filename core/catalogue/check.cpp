#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "core/catalogue/input_error.hpp"
#include "core/catalogue/parameter.hpp"
#include "core/catalogue/stored_tables.hpp"

namespace regretlab {
namespace {

std::string format_value(const Json& value) {
  if (value.is_number()) return to_text(value.get<double>());
  if (value.is_string())
    return value.get<std::string>().empty() ? "blank" : quote_text(value.get<std::string>());
  if (value.is_array()) return "a list";
  return value.is_object() ? "an object" : value.dump();
}

[[noreturn]] void throw_value_error(const std::string& expected_description, const Json& value) {
  throw InputError("", "must be " + expected_description + ", not " + format_value(value));
}

bool allows_auto(const Parameter& parameter) { return !parameter.get_auto_meaning().empty(); }

Json check_number(const Json& value, const Parameter& parameter) {
  if (!value.is_number())
    throw_value_error(allows_auto(parameter) ? "a number or \"auto\"" : "a number", value);
  const auto number = value.get<double>();
  const auto [low, high] = parameter.range;
  if (number < low || number > high)
    throw_value_error("between " + to_text(low) + " and " + to_text(high), value);
  if (parameter.type != Type::integer) return number;
  if (number != std::trunc(number)) throw_value_error("a whole number", value);
  return static_cast<std::int64_t>(number);
}

Json check_text(const Json& value, const Parameter& parameter) {
  const int max_length =
      parameter.type == Type::code ? limits::max_code_length : limits::max_text_length;
  if (!value.is_string()) throw_value_error("text", value);
  const auto is_utf8_start_byte = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  if (std::ranges::count_if(value.get_ref<const std::string&>(), is_utf8_start_byte) > max_length) {
    throw InputError("", "is longer than the limit of " + to_text(max_length) + " characters");
  }
  return value;
}

void check_length(std::size_t length, const Parameter& parameter) {
  if (std::cmp_less_equal(length, parameter.max_length)) return;
  throw InputError("", "has " + std::to_string(length) + " entries; the limit is " +
                           to_text(parameter.max_length));
}

Json check_list(const Json& value, const Parameter& parameter,
                Json (*check_item)(const Json&, const Parameter&)) {
  if (!value.is_array()) throw_value_error("a list", value);
  if (value.empty()) throw InputError("", "must not be empty");
  check_length(value.size(), parameter);
  Json validated_list = Json::array();
  try {
    for (const Json& item : value) validated_list.push_back(check_item(item, parameter));
  } catch (const InputError& error) {
    throw error.with_path_prefix(format_subscript(validated_list.size()));
  }
  return validated_list;
}

Json check_numbers(const Json& value, const Parameter& parameter) {
  return check_list(value, parameter, check_number);
}

void check_stored_table(const StoredTable& stored_table, const Parameter& parameter) {
  const Matrix& table = stored_table.table;
  const auto [low, high] = parameter.range;
  check_length(table.rows(), parameter);
  prefix_error_path("[0]", [&] { check_length(table.cols(), parameter); });
  if (stored_table.min_entry >= low && stored_table.max_entry <= high) return;
  for (int row_index = 0; row_index < table.rows(); ++row_index) {
    for (int column_index = 0; column_index < table.cols(); ++column_index) {
      if (table(row_index, column_index) >= low && table(row_index, column_index) <= high) continue;
      prefix_error_path(format_subscript(row_index) + format_subscript(column_index),
                        [&] { check_number(table(row_index, column_index), parameter); });
    }
  }
}

Json check_table(const Json& value, const Parameter& parameter) {
  if (const StoredTable* stored_table = find_stored_table(value)) {
    check_stored_table(*stored_table, parameter);
    return value;
  }
  Json rows = check_list(value, parameter, check_numbers);
  for (std::size_t row_index = 1; row_index < rows.size(); ++row_index) {
    if (rows[row_index].size() != rows[0].size()) {
      throw InputError(format_subscript(row_index),
                       "has " + std::to_string(rows[row_index].size()) +
                           " entries, but the first row has " + std::to_string(rows[0].size()));
    }
  }
  return rows;
}

Json check_named_numbers(const Json& value, const Parameter& parameter) {
  if (!value.is_object()) throw_value_error(R"(an object such as {"c": 2})", value);
  const auto is_identifier_character = [](unsigned char character) {
    return std::isalnum(character) != 0 || character == '_';
  };
  Json validated_object = Json::object();
  for (const auto& [name, number] : value.items()) {
    if (std::isalpha(static_cast<unsigned char>(name[0])) == 0 || name.size() > 30 ||
        !std::ranges::all_of(name, is_identifier_character)) {
      throw InputError("", "has the name " + quote_text(name) +
                               "; a name is a letter from A to Z, then at most 29 letters, digits "
                               "or underscores");
    }
    validated_object[name] =
        prefix_error_path(name, [&] { return check_number(number, parameter); });
  }
  return validated_object;
}

std::size_t find_name_index(const Json& value, const std::vector<std::string_view>& names) {
  if (!value.is_string()) throw_value_error("text", value);
  const auto& name = value.get_ref<const std::string&>();
  const auto iterator = std::ranges::find(names, name);
  if (iterator == names.end())
    throw InputError("", quote_text(name) + " is unknown" + format_suggestion(name, names));
  return iterator - names.begin();
}

Json check_alternative(const Json& value, const Parameter& parameter, const Traits& traits) {
  std::vector<std::string_view> ids;
  ids.reserve(parameter.kinds.size());
  for (const Kind& kind : parameter.kinds) ids.push_back(kind.metadata.id);
  const Kind& kind = parameter.kinds[find_kind_index(value, ids)];
  return check_kind(value, kind.metadata.id, kind.parameters, traits);
}

Json check_value(const Json& value, const Parameter& parameter, const Traits& traits) {
  if (allows_auto(parameter) && value == "auto") return value;
  switch (parameter.type) {
    case Type::number:
    case Type::integer:
      return check_number(value, parameter);
    case Type::flag:
      if (!value.is_boolean()) throw_value_error("true or false", value);
      return value;
    case Type::choice:
      return parameter.choices[find_name_index(value, parameter.choices)];
    case Type::text:
    case Type::code:
      return check_text(value, parameter);
    case Type::per_arm:
      return value.is_array() ? check_numbers(value, parameter) : check_number(value, parameter);
    case Type::numbers:
      if (value.is_object() && !parameter.kinds.empty())
        return check_alternative(value, parameter, traits);
      return check_numbers(value, parameter);
    case Type::texts:
      return check_list(value, parameter, check_text);
    case Type::table:
      return check_table(value, parameter);
    case Type::object:
      return check_object(value, parameter.fields, traits);
    case Type::kind:
      return check_alternative(value, parameter, traits);
    case Type::named_numbers:
      return check_named_numbers(value, parameter);
  }
  std::unreachable();
}

void check_keys(const Json& object, const std::vector<Parameter>& parameters, const Traits& traits,
                std::vector<std::string_view> known_keys) {
  for (const Parameter& parameter : parameters) {
    if (matches_trait(parameter.required_trait, traits)) known_keys.push_back(parameter.key);
  }
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::find(known_keys, key) != known_keys.end()) continue;
    const auto inapplicable_parameter = std::ranges::find(parameters, key, &Parameter::key);
    if (inapplicable_parameter != parameters.end()) {
      throw InputError(key, "applies only where rewards are " +
                                std::string(inapplicable_parameter->required_trait));
    }
    const auto is_printable = [](unsigned char character) {
      return character > ' ' && character < 0x7f;
    };
    if (key.empty() || key.size() > 60 || !std::ranges::all_of(key, is_printable)) {
      throw InputError(
          "", "has an unknown key " + quote_text(key) + format_suggestion(key, known_keys));
    }
    throw InputError(key, "is an unknown key" + format_suggestion(key, known_keys));
  }
}

}  // namespace

Json check_object(const Json& object, const std::vector<Parameter>& parameters,
                  const Traits& traits, const std::vector<std::string_view>& handled_keys) {
  if (!object.is_object()) throw_value_error("an object", object);
  check_keys(object, parameters, traits, handled_keys);
  Json validated_object = Json::object();
  for (const Parameter& parameter : parameters) {
    if (!matches_trait(parameter.required_trait, traits)) continue;
    const std::string key(parameter.key);
    if (object.contains(key)) {
      validated_object[key] =
          prefix_error_path(key, [&] { return check_value(object[key], parameter, traits); });
    } else if (std::holds_alternative<Required>(parameter.default_value)) {
      throw InputError(key, "is missing");
    } else if (const Json default_value = get_default_value(parameter); !default_value.is_null()) {
      validated_object[key] = check_value(default_value, parameter, traits);
    }
  }
  return validated_object;
}

std::size_t find_kind_index(const Json& object, const std::vector<std::string_view>& ids) {
  if (!object.is_object()) throw_value_error("an object with a \"kind\"", object);
  if (!object.contains("kind")) throw InputError("kind", "is missing");
  return prefix_error_path("kind", [&] { return find_name_index(object["kind"], ids); });
}

Json check_kind(const Json& object, std::string_view id, const std::vector<Parameter>& parameters,
                const Traits& traits) {
  Json fields = check_object(object, parameters, traits, {"kind"});
  Json validated_object = {{"kind", id}};
  for (const auto& [key, value] : fields.items()) validated_object[key] = std::move(value);
  return validated_object;
}

}  // namespace regretlab
