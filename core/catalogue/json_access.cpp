#include "core/catalogue/json_access.hpp"

#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "core/catalogue/frame.hpp"
#include "core/catalogue/stored_tables.hpp"

namespace regretlab {

bool JsonReader::has_key(std::string_view key) const { return validated_object_->contains(key); }
bool JsonReader::is_number(std::string_view key) const {
  return get_object(key).validated_object_->is_number();
}
JsonReader JsonReader::get_object(std::string_view key) const {
  return JsonReader(*validated_object_->find(key));
}
double JsonReader::get_number(std::string_view key) const {
  return get_object(key).validated_object_->get<double>();
}
bool JsonReader::get_flag(std::string_view key) const {
  return get_object(key).validated_object_->get<bool>();
}
Vector JsonReader::get_list(std::string_view key) const {
  return get_object(key).validated_object_->get<Vector>();
}

std::string_view JsonReader::get_text(std::string_view key) const {
  return get_object(key).validated_object_->get_ref<const std::string&>();
}

Matrix JsonReader::get_table(std::string_view key) const {
  const Json& rows = *get_object(key).validated_object_;
  if (const StoredTable* stored_table = find_stored_table(rows)) return stored_table->table;
  Matrix table(static_cast<int>(rows.size()), static_cast<int>(rows[0].size()));
  for (int row_index = 0; row_index < table.rows(); ++row_index) {
    for (int column_index = 0; column_index < table.cols(); ++column_index)
      table(row_index, column_index) = rows[row_index][column_index].get<double>();
  }
  return table;
}

JsonBuilder::JsonBuilder() : object_(std::make_unique<Json>()) {}
JsonBuilder::JsonBuilder(JsonBuilder&&) noexcept = default;
JsonBuilder::~JsonBuilder() = default;

JsonBuilder& JsonBuilder::set_entry(std::string_view key, double number) {
  (*object_)[std::string(key)] = number;
  return *this;
}

JsonBuilder& JsonBuilder::set_entry(std::string_view key, std::string_view text) {
  (*object_)[std::string(key)] = text;
  return *this;
}

JsonBuilder& JsonBuilder::set_entry(std::string_view key, VectorView list) {
  write(list, json::get_entry(*object_, key));
  return *this;
}

JsonBuilder& JsonBuilder::set_entry(std::string_view key, const Matrix& table) {
  write(table, json::get_entry(*object_, key));
  return *this;
}

Json JsonBuilder::release() { return std::move(*object_); }

}  // namespace regretlab
