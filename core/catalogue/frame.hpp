#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "core/catalogue/json.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab {

// A frame holds the watch view's data for one round: a plain struct that lists its FIELDS and has a
// `view` member of a single-valued Choice. Its JSON and its TypeScript type are both derived from
// that list. Each key is the member's name in camel case, and an empty optional is omitted. A
// derived struct declares its base class as `Base`.
#define FIELDS(...)                                             \
  static constexpr std::string_view field_names = #__VA_ARGS__; \
  auto fields() const { return std::tie(__VA_ARGS__); }

template <std::size_t Size>
struct FixedString {
  std::array<char, Size> characters{};

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a string literal is a C array.
  constexpr FixedString(const char (&literal)[Size]) {
    std::ranges::copy(literal, characters.begin());
  }
};

// One of a fixed list of strings. A source enumeration must list its values in the same order.
template <FixedString... Options>
struct Choice {
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): constexpr is initialised statically.
  static constexpr std::array<std::string_view, sizeof...(Options)> options{
      Options.characters.data()...};
  int index = 0;

  constexpr Choice() = default;
  constexpr Choice(auto value)
    requires std::is_enum_v<decltype(value)>
      : index(std::to_underlying(value)) {}
};

// Serialised as `value`. Its TypeScript type is `TypeName`, where describe_type() cannot derive
// one.
template <class Value, FixedString TypeName>
struct Annotated {
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): constexpr is initialised statically.
  static constexpr std::string_view type_name = TypeName.characters.data();
  Value value;
};

// Non-template wrappers, so that the JSON library is compiled only once.
namespace json {

void write_value(Json& out, double number);
void write_value(Json& out, bool flag);
void write_value(Json& out, std::string_view text);
void copy_value(Json& out, const Json& value);
void start_list(Json& out);
// Replaces a null `out` with an empty object.
void ensure_object(Json& out);
Json& append_element(Json& list);
Json& get_entry(Json& object, std::string_view key);
// Returns the entry of `object` for the member at `index` in the comma-separated `member_names`.
Json& get_member_entry(Json& object, std::string_view member_names, int index);

template <class T, template <class...> class Template>
inline constexpr bool is_specialisation = false;
template <class... Parts, template <class...> class Template>
inline constexpr bool is_specialisation<Template<Parts...>, Template> = true;

template <class T>
concept String = std::same_as<T, std::string_view> || std::same_as<T, std::string>;

template <class T>
void for_each_field(const T& value, auto visit_field) {
  if constexpr (requires { typename T::Base; })
    for_each_field<typename T::Base>(value, visit_field);
  int index = 0;
  std::apply([&](const auto&... field) { (visit_field(field, T::field_names, index++), ...); },
             value.fields());
}

}  // namespace json

template <class T>
[[clang::minsize]] void write(const T& value, Json& out) {
  if constexpr (std::same_as<T, bool> || json::String<T>) {
    json::write_value(out, value);
  } else if constexpr (std::same_as<T, Json>) {
    json::copy_value(out, value);
  } else if constexpr (requires { T::type_name; }) {
    write(value.value, out);
  } else if constexpr (std::is_arithmetic_v<T>) {
    json::write_value(out, static_cast<double>(value));
  } else if constexpr (requires { T::options; }) {
    json::write_value(out, T::options[value.index]);
  } else if constexpr (std::same_as<T, Matrix>) {
    json::start_list(out);
    const Matrix columns = value.transposed();
    for (int row_index = 0; row_index < value.rows(); ++row_index)
      write(columns.column(row_index), json::append_element(out));
  } else if constexpr (json::is_specialisation<T, std::variant>) {
    std::visit([&](const auto& alternative) { write(alternative, out); }, value);
  } else if constexpr (requires { value.fields(); }) {
    json::ensure_object(out);
    json::for_each_field(
        value, [&]<class Field>(const Field& field, std::string_view member_names, int index) {
          if constexpr (!json::is_specialisation<Field, std::optional>) {
            write(field, json::get_member_entry(out, member_names, index));
          } else if (field) {
            write(*field, json::get_member_entry(out, member_names, index));
          }
        });
  } else {
    json::start_list(out);
    for (const auto& item : value) write(item, json::append_element(out));
  }
}

// `Output` defers the need for Json's definition to the caller.
template <class Output = Json>
Output serialise(const auto& value) {
  Output output;
  write(value, output);
  return output;
}

// Writes the schema of T to `out`, in the format that web/engine/catalogue/types.ts reads.
template <class T>
[[clang::minsize]] void describe_type(Json& out) {
  if constexpr (std::same_as<T, bool>) {
    json::write_value(out, std::string_view("flag"));
  } else if constexpr (std::is_arithmetic_v<T> || json::String<T>) {
    json::write_value(out, std::string_view(std::is_arithmetic_v<T> ? "number" : "text"));
  } else if constexpr (requires { T::type_name; }) {
    write(T::type_name, json::get_entry(out, "typeName"));
  } else if constexpr (requires { T::options; }) {
    write(T::options, json::get_entry(out, "choices"));
  } else if constexpr (std::same_as<T, Matrix>) {
    describe_type<std::vector<Vector>>(out);
  } else if constexpr (json::is_specialisation<T, std::optional>) {
    describe_type<typename T::value_type>(json::get_entry(out, "optional"));
  } else if constexpr (json::is_specialisation<T, std::variant>) {
    [&]<class... Alternatives>(const std::variant<Alternatives...>*) {
      (describe_type<Alternatives>(json::append_element(json::get_entry(out, "anyOf"))), ...);
    }(static_cast<T*>(nullptr));
  } else if constexpr (requires { T::field_names; }) {
    json::for_each_field(
        T{}, [&]<class Field>(const Field&, std::string_view member_names, int index) {
          describe_type<Field>(
              json::get_member_entry(json::get_entry(out, "fields"), member_names, index));
        });
  } else {
    describe_type<typename T::value_type>(json::get_entry(out, "items"));
    if constexpr (requires { std::get<0>(T{}); })
      write(std::tuple_size_v<T>, json::get_entry(out, "length"));
  }
}

inline Vector to_vector(VectorView values) { return {values.begin(), values.end()}; }

}  // namespace regretlab
