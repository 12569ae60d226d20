#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/catalogue/parameter.hpp"

namespace regretlab {
namespace {

constexpr std::array type_names{"number", "integer", "flag",        "choice", "text",
                                "perArm", "numbers", "texts",       "table",  "object",
                                "kind",   "code",    "namedNumbers"};

Json describe_declarations(const auto& declarations) {
  Json list = Json::array();
  for (const auto& declaration : declarations) list.push_back(describe(declaration));
  return list;
}

}  // namespace

Json get_default_value(const Parameter& parameter) {
  if (const auto* number = std::get_if<double>(&parameter.default_value)) return *number;
  if (const auto* flag = std::get_if<bool>(&parameter.default_value)) return *flag;
  if (const auto* text = std::get_if<std::string_view>(&parameter.default_value)) return *text;
  return std::holds_alternative<Automatic>(parameter.default_value) ? Json("auto") : Json();
}

Json describe(const Parameter& parameter) {
  Json entry = {{"key", parameter.key},
                {"label", parameter.label},
                {"type", type_names.at(std::to_underlying(parameter.type))},
                {"help", parameter.help},
                {"required", std::holds_alternative<Required>(parameter.default_value)}};
  if (Json default_value = get_default_value(parameter); !default_value.is_null())
    entry["default"] = std::move(default_value);
  if (!parameter.get_auto_meaning().empty()) entry["auto"] = parameter.get_auto_meaning();
  if (parameter.range.high < Range{}.high)
    entry["range"] = {parameter.range.low, parameter.range.high};
  if (parameter.slider_range.low < parameter.slider_range.high) {
    entry["slider"] = {parameter.slider_range.low, parameter.slider_range.high};
  }
  if (!parameter.required_trait.empty()) entry["when"] = parameter.required_trait;
  if (!parameter.choices.empty()) entry["choices"] = parameter.choices;
  if (!parameter.fields.empty()) entry["fields"] = describe_declarations(parameter.fields);
  if (!parameter.kinds.empty()) entry["kinds"] = describe_declarations(parameter.kinds);
  return entry;
}

Json describe(const Kind& kind) {
  const KindMetadata& metadata = kind.metadata;
  Json entry = {
      {"kind", metadata.id},         {"title", metadata.title},
      {"summary", metadata.summary}, {"source", metadata.source},
      {"formulas", Json::array()},   {"parameters", describe_declarations(kind.parameters)}};
  for (const auto& [tex, required_trait, is_score] : metadata.formulas) {
    entry["formulas"].push_back({{"tex", tex}});
    if (!required_trait.empty()) entry["formulas"].back()["when"] = required_trait;
    if (is_score) entry["formulas"].back()["isScore"] = true;
  }
  if (!kind.group.empty()) entry["group"] = kind.group;
  if (!metadata.structure.empty()) entry["structure"] = metadata.structure;
  if (!metadata.required_trait.empty()) entry["needs"] = metadata.required_trait;
  return entry;
}

}  // namespace regretlab
