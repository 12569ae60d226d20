#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>
#include <variant>
#include <vector>

#include "core/catalogue/json.hpp"
#include "core/catalogue/limits.hpp"

namespace regretlab {

// Tags that describe an environment, such as "gaussian". A parameter or formula may require one
// trait.
using Traits = std::vector<std::string_view>;

inline bool matches_trait(std::string_view trait, const Traits& traits) {
  return trait.empty() || std::ranges::find(traits, trait) != traits.end();
}

enum class Type : std::uint8_t {
  number,
  integer,
  flag,
  choice,  // One of `choices`.
  text,
  per_arm,  // A number, or a list with one number per arm.
  numbers,  // A list of numbers; or, if `kinds` is not empty, an object that generates one.
  texts,
  table,   // Rows of numbers, all of one length.
  object,  // An object whose keys are `fields`.
  kind,    // An object whose "kind" selects one of `kinds`.
  code,
  named_numbers,  // An object of numbers with user-defined keys.
};

struct Range {
  double low = std::numeric_limits<double>::lowest();
  double high = std::numeric_limits<double>::max();
};

// Markers for Parameter::default_value, for a parameter without a literal default.
struct Required {};
struct Omitted {};
struct Automatic {
  std::string_view meaning;  // Describes the "auto" value, which the parameter then accepts: "1/n".
};

struct Kind;

// Declares one key of a document. Validation, forms, TypeScript types and the reference page are
// derived from it.
struct Parameter {
  std::string_view key;
  std::string_view label;
  Type type = Type::number;
  std::variant<Required, Omitted, Automatic, double, bool, std::string_view> default_value;
  Range range;                              // Valid range of each number.
  Range slider_range{.low = 0, .high = 0};  // Range of the form's slider; no slider if empty.
  std::string_view help;
  std::string_view required_trait;         // Empty if the parameter always applies.
  int max_length = limits::max_arm_count;  // Maximum number of entries in a list.
  std::vector<std::string_view> choices;
  std::vector<Parameter> fields;
  std::vector<Kind> kinds;
  // Describes the "auto" value if it is accepted but is not the default.
  std::string_view optional_auto_meaning;

  // Empty unless the parameter accepts "auto".
  std::string_view get_auto_meaning() const {
    const auto* automatic_value = std::get_if<Automatic>(&default_value);
    return automatic_value == nullptr ? optional_auto_meaning : automatic_value->meaning;
  }
};

struct Formula {
  std::string_view tex;
  std::string_view required_trait;
  bool is_score = false;  // True if the formula is a per-arm score whose argmax is played.
};

struct KindMetadata {
  std::string_view id;
  std::string_view title;
  std::string_view summary;
  std::string_view source;
  std::vector<Formula> formulas;
  std::string_view required_trait;  // Environment trait that the policy requires.
  std::string_view structure;       // The structure that a specialised policy is designed for.
};

// A policy, an environment or another alternative that a document selects by "kind".
struct Kind {
  KindMetadata metadata;
  std::vector<Parameter> parameters;
  std::string_view group;  // Menu heading, if any.
};

// Returns the default of `parameter` as JSON; null if there is none.
Json get_default_value(const Parameter& parameter);

// Validates `object` against `parameters`, and returns it in declaration order with defaults filled
// in. The caller validates and copies `handled_keys`. Throws InputError.
Json check_object(const Json& object, const std::vector<Parameter>& parameters,
                  const Traits& traits, const std::vector<std::string_view>& handled_keys = {});

// Returns the index in `ids` of the object's "kind".
std::size_t find_kind_index(const Json& object, const std::vector<std::string_view>& ids);

// check_object() for an object that has a "kind".
Json check_kind(const Json& object, std::string_view id, const std::vector<Parameter>& parameters,
                const Traits& traits);

// Serialises a declaration for the web code.
Json describe(const Parameter& parameter);
Json describe(const Kind& kind);

}  // namespace regretlab
