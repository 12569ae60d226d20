#include "core/catalogue/argument_reader.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/catalogue/input_error.hpp"
#include "core/catalogue/json_access.hpp"

namespace regretlab {

void AutoPerArm::set_default_per_arm(std::vector<double> values) {
  if (is_specified()) return;
  value = values.front();
  if (std::ranges::count(values, value) < std::ssize(values)) description = "by arm";
  per_arm.values = std::move(values);
}

const Json* ArgumentReader::find_value(const Parameter& parameter) const {
  const auto iterator = validated_object_->find(parameter.key);
  if (iterator == validated_object_->end()) return nullptr;
  return !parameter.get_auto_meaning().empty() && *iterator == "auto" ? nullptr : &*iterator;
}

void ArgumentReader::read_value(const Parameter& parameter, double& target) const {
  if (const Json* value = find_value(parameter)) value->get_to(target);
}

void ArgumentReader::read_value(const Parameter& parameter, std::optional<double>& target) const {
  if (const Json* value = find_value(parameter)) target = value->get<double>();
}

void ArgumentReader::read_value(const Parameter& parameter, Auto& target) const {
  if (!validated_object_->contains(parameter.key)) return;
  const Json* value = find_value(parameter);
  target.source = value == nullptr ? Auto::Source::automatic : Auto::Source::specified;
  if (value != nullptr && value->is_number()) value->get_to(target.value);
}

void ArgumentReader::read_value(const Parameter& parameter, AutoPerArm& target) const {
  read_value(parameter, static_cast<Auto&>(target));
  read_value(parameter, target.per_arm);
}

void ArgumentReader::read_value(const Parameter& parameter, bool& target) const {
  if (const Json* value = find_value(parameter)) value->get_to(target);
}

void ArgumentReader::read_value(const Parameter& parameter, Matrix& target) const {
  if (find_value(parameter) != nullptr)
    target = JsonReader(*validated_object_).get_table(parameter.key);
}

void ArgumentReader::read_value(const Parameter& /*parameter*/,
                                std::shared_ptr<const Json>& target) const {
  target = std::make_shared<const Json>(*validated_object_);
}

void ArgumentReader::read_value(const Parameter& parameter, std::vector<double>& target) const {
  if (const Json* value = find_value(parameter)) value->get_to(target);
}

void ArgumentReader::read_value(const Parameter& parameter, PerArm& target) const {
  const Json* value = find_value(parameter);
  if (value == nullptr) return;
  if (value->is_number()) {
    target.values = {value->get<double>()};
    return;
  }
  check_per_arm_length(parameter.key, value->size(), arm_count_);
  value->get_to(target.values);
}

std::optional<int> ArgumentReader::find_choice_index(const Parameter& parameter) const {
  const Json* value = find_value(parameter);
  if (value == nullptr) return std::nullopt;
  const auto iterator = std::ranges::find(parameter.choices, value->get<std::string>());
  return static_cast<int>(iterator - parameter.choices.begin());
}

void check_per_arm_length(std::string_view key, std::size_t entry_count, int arm_count) {
  if (std::cmp_equal(entry_count, arm_count)) return;
  throw InputError(std::string(key),
                   "must have one entry for each arm: " + std::to_string(arm_count) + ", not " +
                       std::to_string(entry_count));
}

void check_name_count(const Json& environment, int arm_count) {
  if (environment.contains("names"))
    check_per_arm_length("names", environment["names"].size(), arm_count);
}

}  // namespace regretlab
