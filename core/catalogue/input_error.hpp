#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace regretlab {

// A validation error in a document. what() returns the path and the cause: "policies[2].c must
// be at most 16". In a cause, backticks mark the name of a key or a kind, which what() shows in
// double quotes. The page replaces marked parts with its form labels.
class InputError : public std::runtime_error {
 public:
  struct CausePart {
    enum class Kind : std::uint8_t { text, name, path } kind;
    std::string text;
  };

  // For an error that can be repaired automatically: its code, and the valid limit if there is one.
  struct RepairCode {
    std::string_view name;
    double limit;
  };

  InputError(std::string path, std::string cause, RepairCode code = {});

  const std::string& path() const { return path_and_cause_->first; }
  const RepairCode& code() const { return code_; }
  std::string get_cause() const;
  std::vector<CausePart> get_cause_parts() const;  // The cause, split at its markup.
  // Returns the path and the cause with their markup, for embedding in another cause.
  std::string to_markup() const;

  // Returns a copy of this error with `parent_path` prepended to its path.
  InputError with_path_prefix(const std::string& parent_path) const;

 private:
  // Shared, so that copying cannot throw.
  std::shared_ptr<const std::pair<std::string, std::string>> path_and_cause_;
  RepairCode code_;
};

// Returns the error for a table at `path` whose `row_count` is less than `horizon`.
InputError make_too_few_rows_error(std::string path, double row_count, double horizon);

std::string mark_name(std::string_view name);
std::string mark_path(std::string_view path);

// Calls `read_input`, and prepends `parent_path` to the path of any InputError that it throws.
auto prefix_error_path(const std::string& parent_path, auto read_input) {
  try {
    return read_input();
  } catch (const InputError& error) {
    throw error.with_path_prefix(parent_path);
  }
}

// Formats `index` as a path segment, such as "[3]".
std::string format_subscript(std::size_t index);

// Returns the shortest text that parses back to `number`.
std::string to_text(double number);

// Returns `text` escaped and in double quotes, truncated to max_quote_length bytes.
std::string quote_text(std::string_view text);

// Returns `; did you mean "x"?` if one of `names` is a probable correction of `input`, by edit
// distance or prefix; otherwise a list of `names`.
std::string format_suggestion(std::string_view input, const std::vector<std::string_view>& names);

}  // namespace regretlab
