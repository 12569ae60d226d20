#include "core/experiment/labels.hpp"

#include <nlohmann/json.hpp>

#include <cctype>
#include "core/catalogue/input_error.hpp"

namespace regretlab {
namespace {

std::string format_brief_value(const Json& value) {
  if (value.is_number()) return to_text(value.get<double>());
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array()) return value.dump();
  if (value.front().is_array()) return "given";
  if (value.size() > 3) return "by arm";
  std::string list_text;
  for (const Json& item : value)
    list_text += (list_text.empty() ? "" : "/") + format_brief_value(item);
  return list_text;
}

// Returns "α = 10" if `label` ends in a symbol, and otherwise text such as "ties first".
std::string format_form_setting(std::string_view label, const Json& value) {
  const std::size_t last_word_start = label.rfind(' ') + 1;
  const auto is_utf8_start_byte = [](char byte) { return (byte & 0xc0) != 0x80; };
  const bool has_symbol =
      std::ranges::count_if(label.substr(last_word_start), is_utf8_start_byte) <= 2;
  const std::string value_text =
      value.is_boolean() ? (value.get<bool>() ? "on" : "off") : format_brief_value(value);
  if (has_symbol && std::isalpha(static_cast<unsigned char>(value_text.front())) == 0)
    return std::string(label.substr(last_word_start)) + " = " + value_text;
  std::string name(has_symbol && last_word_start > 0 ? label.substr(0, last_word_start - 1)
                                                     : label);
  name.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(name.front())));
  return name + " " + value_text;
}

std::string format_label(const Json& policy, const Kind& kind, LabelStyle style) {
  auto label = policy.value("label", std::string());
  if (label.find_first_not_of(' ') != std::string::npos) return label;
  std::string settings_text;
  const auto append_setting = [&](std::string_view key, std::string_view form_label,
                                  const Json& value) {
    settings_text += settings_text.empty() ? "" : ", ";
    settings_text += style == LabelStyle::form && !form_label.empty()
                         ? format_form_setting(form_label, value)
                         : std::string(key) + " " + format_brief_value(value);
  };
  for (const Parameter& parameter : kind.parameters) {
    const auto value = policy.find(parameter.key);
    if (value == policy.end() || *value == get_default_value(parameter)) continue;
    if (parameter.type == Type::named_numbers) {
      for (const auto& [name, number] : value->items()) append_setting(name, "", number);
    } else if (parameter.type != Type::code && parameter.key != "language") {
      append_setting(parameter.key, parameter.label, *value);
    }
  }
  return std::string(kind.metadata.title) +
         (settings_text.empty() ? "" : " (" + settings_text + ")");
}

Json remove_swept_parameters(const Json& document, std::size_t policy_index) {
  Json policy = document["policies"][policy_index];
  const std::string prefix = "policies" + format_subscript(policy_index) + ".";
  for (const Json& axis : document.value("sweep", Json())) {
    for (const Json& variable : axis) {
      const auto path = variable["path"].get<std::string>();
      if (!path.starts_with(prefix)) continue;
      policy.erase(path.substr(prefix.size(), path.find('[', prefix.size()) - prefix.size()));
      if (path.starts_with(prefix + "parameters."))
        policy["parameters"].erase(path.substr(path.rfind('.') + 1));
    }
  }
  return policy;
}

}  // namespace

std::vector<std::string> make_policy_labels(const Json& document,
                                            const std::vector<const Kind*>& kinds,
                                            LabelStyle style) {
  std::vector<std::string> labels;
  for (std::size_t policy_index = 0; policy_index < kinds.size(); ++policy_index) {
    const std::string base_label =
        format_label(remove_swept_parameters(document, policy_index), *kinds[policy_index], style);
    std::string label = base_label;
    for (int suffix = 2; std::ranges::find(labels, label) != labels.end(); ++suffix) {
      label = base_label + " #" + std::to_string(suffix);
    }
    labels.push_back(label);
  }
  return labels;
}

}  // namespace regretlab
