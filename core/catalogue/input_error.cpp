#include "core/catalogue/input_error.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/catalogue/json.hpp"
#include "core/catalogue/spelling.hpp"

namespace regretlab {
namespace {

constexpr std::string_view root_path_label = "The document";
constexpr std::size_t max_quote_length = 60;

// Placeholder for a literal backtick in user input. JSON escaping leaves no control character in
// quoted text, so it is unambiguous.
constexpr char backtick_placeholder = '\x01';

std::vector<InputError::CausePart> parse_markup(std::string_view cause) {
  using Kind = InputError::CausePart::Kind;
  std::vector<InputError::CausePart> parts;
  for (bool is_marked = false; !cause.empty(); is_marked = !is_marked) {
    std::string text(cause.substr(0, cause.find('`')));
    cause.remove_prefix(std::min(cause.size(), text.size() + 1));
    std::ranges::replace(text, backtick_placeholder, '`');
    if (!is_marked) {
      parts.push_back({Kind::text, text});
    } else if (text.starts_with('/')) {
      parts.push_back({Kind::path, text.substr(1)});
    } else {
      parts.push_back({Kind::name, text});
    }
  }
  return parts;
}

std::string strip_markup(std::string_view cause) {
  std::string plain_text;
  for (const auto& [kind, text] : parse_markup(cause))
    plain_text += kind == InputError::CausePart::Kind::name ? '"' + text + '"' : text;
  return plain_text;
}

std::string escape_backticks(std::string text) {
  std::ranges::replace(text, '`', backtick_placeholder);
  return text;
}

}  // namespace

InputError::InputError(std::string path, std::string cause, RepairCode code)
    : std::runtime_error((path.empty() ? std::string(root_path_label) : path) + " " +
                         strip_markup(cause)),
      path_and_cause_(std::make_shared<const std::pair<std::string, std::string>>(
          std::move(path), std::move(cause))),
      code_(code) {}

std::string InputError::get_cause() const { return strip_markup(path_and_cause_->second); }

std::vector<InputError::CausePart> InputError::get_cause_parts() const {
  return parse_markup(path_and_cause_->second);
}

std::string InputError::to_markup() const {
  return mark_path(path()) + " " + path_and_cause_->second;
}

InputError InputError::with_path_prefix(const std::string& parent_path) const {
  const bool omits_dot = parent_path.empty() || path().empty() || path().front() == '[';
  return {parent_path + (omits_dot ? "" : ".") + path(), path_and_cause_->second, code_};
}

InputError make_too_few_rows_error(std::string path, double row_count, double horizon) {
  return {std::move(path),
          "has " + to_text(row_count) + " rows, but the horizon needs " + to_text(horizon),
          {.name = "too-few-rows", .limit = row_count}};
}

std::string mark_name(std::string_view name) { return "`" + std::string(name) + "`"; }

std::string mark_path(std::string_view path) {
  return "`/" + escape_backticks(std::string(path)) + "`";
}

std::string format_subscript(std::size_t index) { return "[" + std::to_string(index) + "]"; }

std::string to_text(double number) {
  const bool is_integer = number == std::trunc(number) && std::abs(number) < 1e16;
  if (!is_integer) return Json(number).dump();
  const std::string digits = std::to_string(static_cast<std::int64_t>(number));
  // Uses exponent notation for a single digit followed by more than six zeros.
  const std::size_t prefix_length = number < 0 ? 2 : 1;
  const std::size_t zero_count = digits.size() - prefix_length;
  const bool uses_exponent =
      zero_count > 6 && digits.find_first_not_of('0', prefix_length) == std::string::npos;
  return uses_exponent ? digits.substr(0, prefix_length) + "e" + std::to_string(zero_count)
                       : digits;
}

std::string quote_text(std::string_view text) {
  const std::string truncated_text =
      std::string(text.substr(0, max_quote_length)) + (text.size() > max_quote_length ? "..." : "");
  return escape_backticks(Json(truncated_text).dump(-1, ' ', false, Json::error_handler_t::ignore));
}

std::string format_suggestion(std::string_view input, const std::vector<std::string_view>& names) {
  input = input.substr(0, max_quote_length);
  const auto compute_distance = [input](std::string_view name) {
    return compute_edit_distance(input, name);
  };
  const auto nearest_name = std::ranges::min_element(names, {}, compute_distance);
  if (nearest_name != names.end()) {
    const bool is_close =
        2 * compute_distance(*nearest_name) <= std::max(input.size(), nearest_name->size());
    if (is_close || (nearest_name->size() > 2 && input.starts_with(*nearest_name))) {
      return "; did you mean " + quote_text(*nearest_name) + "?";
    }
  }
  std::string list_text;
  for (const auto name : names)
    list_text += (list_text.empty() ? "; use one of " : ", ") + quote_text(name);
  return list_text;
}

}  // namespace regretlab
