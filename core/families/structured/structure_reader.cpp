#include "core/families/structured/structure_reader.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace regretlab::structured {

Parameter make_structure_parameter() {
  Parameter parameter{.key = "structure",
                      .label = "Structure",
                      .type = Type::kind,
                      .default_value = Omitted{},
                      .help = "What the policies know in advance about how the means are related."};
  for (const StructureKind& structure_kind : get_structures())
    parameter.kinds.push_back(structure_kind.kind);
  return parameter;
}

std::shared_ptr<Structure> read_structure(const Json& declaration, int arm_count,
                                          const RewardFamily& reward_family) {
  const JsonReader input(declaration);
  if (arm_count > max_arm_count)
    throw InputError(
        "", "allows at most " + to_text(max_arm_count) + " arms, not " + to_text(arm_count));
  const auto get_id = [](const StructureKind& structure_kind) {
    return structure_kind.kind.metadata.id;
  };
  return std::ranges::find(get_structures(), input.get_text("kind"), get_id)
      ->make_structure(input, arm_count, reward_family);
}

void validate_bernoulli_or_gaussian(std::string_view structure_id,
                                    const RewardFamily& reward_family) {
  if (!reward_family.is_bernoulli_or_gaussian())
    throw InputError("kind", mark_name(structure_id) + " needs Bernoulli or Gaussian rewards");
}

Vector project_means(const Json& declaration, VectorView means, int pinned_arm) {
  const auto arm_count = static_cast<int>(means.size());
  Vector weights(arm_count, 1);
  if (pinned_arm >= 0 && pinned_arm < arm_count) weights[pinned_arm] = 1e5;
  Vector projection;
  // A variance of 1e-4 makes an iterative fit run to convergence.
  read_structure(declaration, arm_count, RewardFamily::make_gaussian(1e-4))
      ->project({means, weights}, projection);
  return projection;
}

Vector check_means(const Json& declaration, VectorView means) {
  Vector projection = project_means(declaration, means);
  Vector residuals(means.size());
  for (std::size_t k = 0; k < means.size(); ++k) residuals[k] = std::abs(means[k] - projection[k]);
  // Least squares can shift one arm's rounding error onto another, which at most doubles it.
  constexpr double rounding_error = 1e-4;
  const double tolerance = 2 * rounding_error + 1e-13 * max_abs(means);
  std::string violations;
  for (int listed_count = 0; listed_count < 4 && max_abs(residuals) > tolerance; ++listed_count) {
    const int arm = find_best_arm(residuals);
    violations += std::string(listed_count > 0 ? ", " : "") + "arm " + to_text(arm + 1) + " from " +
                  to_text(means[arm]) + " to " + to_text(std::round(projection[arm] * 1e4) / 1e4);
    residuals[arm] = 0;
  }
  if (violations.empty()) return projection;
  throw InputError("",
                   mark_name(JsonReader(declaration).get_text("kind")) +
                       " does not hold for these means; the nearest fit moves " + violations +
                       (max_abs(residuals) > tolerance ? ", and others" : ""),
                   {.name = "outside-structure", .limit = 0});
}

Vector fit_means(std::string_view request_json) {
  const Json validated_request = check_object(
      parse_json(request_json),
      {make_structure_parameter(), declare_list("means", "", Required{}, wide_range, ""),
       declare_integer("pinned", "", -1.0, {.low = -1, .high = max_arm_count}, {}, "")},
      {});
  const JsonReader input(validated_request);
  return project_means(validated_request.at("structure"), input.get_list("means"),
                       input.get_integer("pinned"));
}

}  // namespace regretlab::structured
