#include "core/catalogue/stored_tables.hpp"

#include <forward_list>
#include <nlohmann/json.hpp>
#include <utility>

namespace regretlab {
namespace {

auto& get_stored_tables() {
  static std::forward_list<std::pair<double, StoredTable>> tables;
  return tables;
}

}  // namespace

void store_table(double id, Matrix table) {
  double min_entry = table(0, 0);
  double max_entry = min_entry;
  // The loop avoids function calls, since this file is compiled without inlining.
  const std::span<const double> entries = table.entries();
  for (const double *entry = entries.data(), *end = entry + entries.size(); entry != end; ++entry) {
    min_entry = *entry < min_entry ? *entry : min_entry;
    max_entry = *entry > max_entry ? *entry : max_entry;
  }
  get_stored_tables().emplace_front(id, StoredTable{std::move(table), min_entry, max_entry});
}

void clear_stored_tables() { get_stored_tables().clear(); }

const StoredTable* find_stored_table(const Json& value) {
  if (!value.contains("stored")) return nullptr;
  for (const auto& [id, stored_table] : get_stored_tables()) {
    if (value["stored"] == id) return &stored_table;
  }
  return nullptr;
}

}  // namespace regretlab
