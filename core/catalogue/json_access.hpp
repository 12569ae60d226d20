#pragma once

// Non-template wrappers for reading and writing JSON. Without them the library's templates would be
// instantiated in every caller, which would enlarge the WebAssembly binary.
#include <memory>
#include <string_view>

#include "core/catalogue/json.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab {

// Reads a validated JSON object. Each key that is read must exist and have the requested type.
class JsonReader {
 public:
  explicit JsonReader(const Json& validated_object) : validated_object_(&validated_object) {}

  bool has_key(std::string_view key) const;
  bool is_number(std::string_view key) const;
  JsonReader get_object(std::string_view key) const;
  double get_number(std::string_view key) const;
  int get_integer(std::string_view key) const { return static_cast<int>(get_number(key)); }
  bool get_flag(std::string_view key) const;
  std::string_view get_text(std::string_view key) const;
  Vector get_list(std::string_view key) const;
  Matrix get_table(std::string_view key) const;

 private:
  const Json* validated_object_;
};

// Builds a JSON object.
class JsonBuilder {
 public:
  JsonBuilder();
  JsonBuilder(JsonBuilder&&) noexcept;
  ~JsonBuilder();

  JsonBuilder& set_entry(std::string_view key, double number);
  JsonBuilder& set_entry(std::string_view key, std::string_view text);
  JsonBuilder& set_entry(std::string_view key, VectorView list);
  JsonBuilder& set_entry(std::string_view key, const Matrix& table);

  Json release();

 private:
  std::unique_ptr<Json> object_;
};

}  // namespace regretlab
