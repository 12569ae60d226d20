// Mutates documents using the catalogue, so that most mutants pass validation and are simulated.
#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/catalogue/input_error.hpp"
#include "core/experiment/document.hpp"
#include "core/experiment/families.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace regretlab {
namespace {

class Mutator {
 public:
  explicit Mutator(unsigned seed) : rng_(Key(seed)) {}

  // Throws Json::exception if `document` no longer has the expected structure.
  void mutate_document(Json& document) {
    Json& policies = document["policies"];
    Json& environment = document.at("environment");
    const EnvironmentKind& environment_kind = find_environment_kind(environment);
    if (policies.empty()) policies = Json::array({generate_object(find_policy(environment_kind))});
    Json& policy = policies[rng_.uniform_int(static_cast<int>(policies.size()))];
    switch (rng_.uniform_int(10)) {
      case 0:
        policy = generate_object(find_policy(environment_kind));
        return;
      case 1:
        policies.push_back(generate_object(find_policy(environment_kind)));
        if (policies.size() > 2) policies.erase(0);
        return;
      case 2:
      case 3:
        return mutate_key(policy,
                          find_policy(environment_kind, policy.value("kind", "")).parameters);
      case 4:
      case 5:
        return mutate_key(environment, environment_kind.kind.parameters);
      case 6:
        document[pick_item(std::array{"horizon", "horizon", "seed"})] =
            pick_item(std::array{1, 2, 3, 20, 60, 250, 2000, 1'000'000'000});
        return;
      case 7:
        return add_sweep(document);
      default:
        return mutate_leaf(environment);
    }
  }

 private:
  template <class Items>
  const Items::value_type& pick_item(const Items& items) {
    return items[rng_.uniform_int(static_cast<int>(items.size()))];
  }

  static const EnvironmentKind& find_environment_kind(const Json& environment) {
    for (const Family& family : get_families()) {
      for (const EnvironmentKind& entry : family.environments) {
        if (environment.value("kind", "") == entry.kind.metadata.id) return entry;
      }
    }
    return get_families().front().environments.front();
  }

  // Returns the policy whose id is `policy_id`, or else a random policy.
  const Kind& find_policy(const EnvironmentKind& environment_kind,
                          const std::string& policy_id = "") {
    std::vector<const Kind*> kinds;
    for (const std::string_view family_name : environment_kind.families) {
      for (const Kind& kind :
           std::ranges::find(get_families(), family_name, &Family::name)->policies) {
        if (kind.metadata.id == policy_id) return kind;
        kinds.push_back(&kind);
      }
    }
    return *pick_item(kinds);
  }

  Json generate_object(const Kind& kind) {
    Json object = generate_object(kind.parameters);
    object["kind"] = kind.metadata.id;
    return object;
  }

  Json generate_object(const std::vector<Parameter>& parameters) {
    Json object = Json::object();
    for (const Parameter& parameter : parameters) {
      if (std::holds_alternative<Required>(parameter.default_value) || rng_.uniform_int(5) == 0)
        object[std::string(parameter.key)] = generate_value(parameter);
    }
    return object;
  }

  void mutate_key(Json& object, const std::vector<Parameter>& parameters) {
    if (parameters.empty()) return;
    const Parameter& parameter = pick_item(parameters);
    const std::string key(parameter.key);
    if (object.contains(key) && object[key].is_object() && rng_.uniform_int(4) > 0) {
      for (const Kind& kind : parameter.kinds) {
        if (object[key].value("kind", "") == kind.metadata.id)
          mutate_key(object[key], kind.parameters);
      }
      mutate_key(object[key], parameter.fields);
    } else if (rng_.uniform_int(6) == 0) {
      object.erase(key);
    } else {
      object[key] = generate_value(parameter);
    }
  }

  double generate_number(Range range) {
    const double scale = std::pow(10, rng_.uniform_int(25) - 12);
    const std::array candidate_values{range.low,
                                      range.high,
                                      0.0,
                                      1.0,
                                      0.5,
                                      1.0 + rng_.uniform_int(8),
                                      1.0 + rng_.uniform_int(150),
                                      rng_.uniform(),
                                      scale * rng_.normal(),
                                      1 - 1e-16 * rng_.uniform_int(9),
                                      1e-300};
    return std::clamp(pick_item(candidate_values), std::max(range.low, -1e300),
                      std::min(range.high, 1e300));
  }

  Json generate_list(int item_count, auto generate_item) {
    Json list = Json::array();
    while (std::ssize(list) < item_count) list.push_back(generate_item());
    return list;
  }

  Json generate_value(const Parameter& parameter) {
    const auto draw_number = [&] { return generate_number(parameter.range); };
    const int item_count = 1 + rng_.uniform_int(4);
    if (!parameter.kinds.empty() && (parameter.type == Type::kind || rng_.uniform_int(2) == 0))
      return generate_object(pick_item(parameter.kinds));
    switch (parameter.type) {
      case Type::number:
        return draw_number();
      case Type::integer:
        return std::round(draw_number());
      case Type::flag:
        return rng_.uniform_int(2) == 0;
      case Type::choice:
        return pick_item(parameter.choices);
      case Type::per_arm:
        return item_count > 2 ? Json(draw_number()) : generate_list(1 + item_count, draw_number);
      case Type::numbers:
        return generate_list(item_count, draw_number);
      case Type::table:
        return generate_list(1 + rng_.uniform_int(6),
                             [&] { return generate_list(item_count, draw_number); });
      case Type::object:
        return generate_object(parameter.fields);
      case Type::texts:
        return generate_list(item_count, [] { return "<é>"; });
      case Type::named_numbers:
        return {{"c", draw_number()}};
      default:
        return "text";
    }
  }

  void mutate_leaf(Json& value) {
    if (value.is_number()) {
      value = rng_.uniform_int(2) == 0 ? generate_number({})
                                       : value.get<double>() * generate_number({0, 10});
    } else if (value.is_structured() && !value.empty()) {
      const auto iterator =
          std::next(value.begin(), rng_.uniform_int(static_cast<int>(value.size())));
      const int mutation_index = value.is_array() ? rng_.uniform_int(8) : 7;
      if (mutation_index == 0) {
        value.erase(iterator);
      } else if (mutation_index == 1) {
        value.push_back(Json(*iterator));
      } else if (mutation_index == 2) {
        *iterator = Json(value.front());
      } else {
        mutate_leaf(*iterator);
      }
    }
  }

  void add_sweep(Json& document) {
    if (document.erase("sweep") > 0) return;
    const auto sweep_targets = read_experiment(document.dump()).sweep_targets;
    for (const char* axis_name : {"x", "y"}) {
      const auto& [path, parameter] = pick_item(*sweep_targets);
      document["sweep"][axis_name] =
          Json::array({{{"path", path},
                        {"from", generate_number(parameter.range)},
                        {"to", generate_number(parameter.range)},
                        {"steps", 2 + rng_.uniform_int(3)},
                        {"scale", pick_item(std::array{"linear", "log"})}}});
      if (rng_.uniform_int(2) == 0) return;
    }
  }

  Rng rng_;
};

}  // namespace
}  // namespace regretlab

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  using regretlab::Json;
  if (seed % 10 == 0) return LLVMFuzzerMutate(data, size, max_size);
  try {
    Json document = regretlab::parse_json({reinterpret_cast<const char*>(data), size});
    regretlab::Mutator(seed).mutate_document(document);
    const std::string text = document.dump().substr(0, max_size);
    std::ranges::copy(text, data);
    return text.size();
  } catch (const std::exception&) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
}
