#pragma once

#include <nlohmann/json.hpp>

#include "core/catalogue/json_access.hpp"

namespace regretlab::testing {

// Parses a matrix from `rows_json`, such as "[[1, 0], [0, 1]]".
inline Matrix parse_matrix(const char* rows_json) {
  const Json object = {{"rows", Json::parse(rows_json)}};
  return JsonReader(object).get_table("rows");
}

}  // namespace regretlab::testing
