#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "core/families/structured/structure_reader.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {

// An entry of lower-bounds.json.
struct ReferenceInstance {
  Json entry;
  std::string name;
  Vector means;
  Json declaration;
  std::shared_ptr<structured::Structure> structure;

  explicit ReferenceInstance(const Json& input)
      : entry(input),
        name(input["name"]),
        means(input["means"].get<Vector>()),
        declaration(input["structure"]["params"]) {
    declaration["kind"] = input["structure"]["kind"];
    structured::RewardFamily reward_family;
    if (input["family"] == "gaussian")
      reward_family = structured::RewardFamily::make_gaussian(input["variance"].get<double>());
    structure =
        structured::read_structure(declaration, static_cast<int>(means.size()), reward_family);
  }
};

inline std::vector<ReferenceInstance> load_reference_instances() {
  std::vector<ReferenceInstance> instances;
  for (const Json& entry : read_data("lower-bounds.json")) instances.emplace_back(entry);
  return instances;
}

}  // namespace regretlab::testing
