#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace regretlab {

// Case-insensitive Levenshtein distance.
std::size_t compute_edit_distance(std::string_view a, std::string_view b);

// The distinct identifiers and quoted strings in `code` that may be misspellings of `name`.
// Ignoring case, the shorter of the two is a prefix of the longer, or their edit distance is at
// most 2 and at most a third of the shorter's length. The results are views of `code`.
std::vector<std::string_view> find_misspellings(std::string_view code, std::string_view name);

}  // namespace regretlab
