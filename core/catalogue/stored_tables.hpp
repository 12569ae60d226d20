#pragma once

// Parsing a table of millions of numbers as JSON would take seconds, on every edit and in every
// worker. Such a table is stored once instead, and documents refer to it as {"stored": id}.
#include "core/catalogue/json.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab {

struct StoredTable {
  Matrix table;
  double min_entry;
  double max_entry;
};

void store_table(double id, Matrix table);
void clear_stored_tables();

// Returns null unless `value` refers to a stored table.
const StoredTable* find_stored_table(const Json& value);

}  // namespace regretlab
