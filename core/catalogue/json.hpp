#pragma once

// Forward declaration only: files that read or write JSON include <nlohmann/json.hpp> themselves.
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace regretlab {

using Json = nlohmann::ordered_json;

// Parses untrusted `text`. Throws InputError for invalid syntax, duplicate keys, or a size or depth
// over the limits.
Json parse_json(std::string_view text);

}  // namespace regretlab
