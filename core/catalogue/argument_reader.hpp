#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <memory>
#include "core/catalogue/auto.hpp"
#include "core/catalogue/parameter.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab {

// A parameter with either one value for all arms or one value per arm.
struct PerArm {
  std::vector<double> values{0};

  double operator[](int arm) const { return values[values.size() == 1 ? 0 : arm]; }

  std::vector<double> to_vector(int arm_count) const {
    return values.size() == 1 ? std::vector<double>(arm_count, values.front()) : values;
  }
};

// A per-arm parameter that also accepts "auto".
struct AutoPerArm : Auto {
  PerArm per_arm;

  void set_default_per_arm(std::vector<double> values);
};

// Reads a validated JSON object into C++ values. A key that is absent or "auto" leaves `target`
// unchanged.
class ArgumentReader {
 public:
  ArgumentReader(const Json& validated_object, int arm_count)
      : validated_object_(&validated_object), arm_count_(arm_count) {}

  void read_value(const Parameter& parameter, double& target) const;
  void read_value(const Parameter& parameter, std::optional<double>& target) const;
  void read_value(const Parameter& parameter, Auto& target) const;
  void read_value(const Parameter& parameter, AutoPerArm& target) const;
  void read_value(const Parameter& parameter, bool& target) const;
  void read_value(const Parameter& parameter, Matrix& target) const;
  // Copies the entire JSON object to `target`, ignoring `parameter`.
  void read_value(const Parameter& parameter, std::shared_ptr<const Json>& target) const;
  void read_value(const Parameter& parameter, std::vector<double>& target) const;
  void read_value(const Parameter& parameter, PerArm& target) const;

  // The enumerators of `Choice` must be in the order of `parameter.choices`.
  template <class Choice>
    requires std::is_enum_v<Choice>
  void read_value(const Parameter& parameter, Choice& target) const {
    if (const auto index = find_choice_index(parameter)) target = static_cast<Choice>(*index);
  }

 private:
  const Json* find_value(const Parameter& parameter) const;
  std::optional<int> find_choice_index(const Parameter& parameter) const;

  const Json* validated_object_;
  int arm_count_;
};

// Throws InputError at `key` unless `entry_count` equals `arm_count`.
void check_per_arm_length(std::string_view key, std::size_t entry_count, int arm_count);
// Throws InputError if `environment` has a "names" list whose length is not `arm_count`.
void check_name_count(const Json& environment, int arm_count);

}  // namespace regretlab
