#include "core/catalogue/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace regretlab {
namespace {

constexpr std::size_t max_token_length = 60;

bool are_similar_names(std::string_view shorter_name, std::string_view longer_name) {
  if (shorter_name.size() > longer_name.size()) std::swap(shorter_name, longer_name);
  if (compute_edit_distance(shorter_name, longer_name.substr(0, shorter_name.size())) == 0)
    return true;
  const std::size_t max_distance = std::min<std::size_t>(2, shorter_name.size() / 3);
  return longer_name.size() - shorter_name.size() <= max_distance &&
         compute_edit_distance(shorter_name, longer_name) <= max_distance;
}

bool is_identifier_delimiter(unsigned char byte) {
  return byte < 0x80 && std::isalnum(byte) == 0 && byte != '_';
}

bool is_string_delimiter(unsigned char byte) {
  return byte == '"' || byte == '\'' || byte == '`' || byte == '\n';
}

}  // namespace

std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);  // NOLINT(modernize-use-ranges): not in libc++ 19.
  for (const unsigned char character : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const bool is_match =
          std::tolower(character) == std::tolower(static_cast<unsigned char>(b[j - 1]));
      const std::size_t distance =
          std::min({row[j] + 1, row[j - 1] + 1, diagonal + (is_match ? 0 : 1)});
      diagonal = std::exchange(row[j], distance);
    }
  }
  return row.back();
}

std::vector<std::string_view> find_misspellings(std::string_view code, std::string_view name) {
  std::vector<std::string_view> misspellings;
  for (const auto is_delimiter : {is_identifier_delimiter, is_string_delimiter}) {
    for (std::string_view remaining_code = code; !remaining_code.empty();) {
      const std::string_view token(remaining_code.begin(),
                                   std::ranges::find_if(remaining_code, is_delimiter));
      remaining_code.remove_prefix(std::min(remaining_code.size(), token.size() + 1));
      if (token.empty() || token.size() > max_token_length || token == name) continue;
      if (are_similar_names(token, name) && !std::ranges::contains(misspellings, token))
        misspellings.push_back(token);
    }
  }
  return misspellings;
}

}  // namespace regretlab
