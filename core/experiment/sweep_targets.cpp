#include "core/experiment/sweep_targets.hpp"

#include <nlohmann/json.hpp>

namespace regretlab {

void find_sweep_targets(const Json& validated_object, const std::vector<Parameter>& parameters,
                        const Traits& traits, const std::string& prefix,
                        std::vector<SweepTarget>& targets) {
  for (const Parameter& parameter : parameters) {
    if (!matches_trait(parameter.required_trait, traits)) continue;
    const std::string path = prefix + std::string(parameter.key);
    const Type type = parameter.type;
    const auto value = validated_object.find(parameter.key);
    const bool is_specified = value != validated_object.end();
    if (is_specified && type == Type::named_numbers) {
      for (const auto& entry : value->items())
        targets.push_back({path + "." + entry.key(), {.key = parameter.key}});
    } else if (is_specified && value->is_object()) {
      const auto* fields = &parameter.fields;
      for (const Kind& kind : parameter.kinds) {
        if ((*value)["kind"] == kind.metadata.id) fields = &kind.parameters;
      }
      find_sweep_targets(*value, *fields, traits, path + ".", targets);
    } else if (type == Type::number || type == Type::integer || type == Type::per_arm ||
               (is_specified && (type == Type::numbers || type == Type::table))) {
      targets.push_back({path, parameter});
    }
  }
}

}  // namespace regretlab
