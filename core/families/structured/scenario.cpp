#include "core/families/structured/scenario.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/bandit/scenarios/scenario.hpp"
#include "core/families/structured/environments/unconstrained.hpp"
#include "core/families/structured/lower_bound.hpp"
#include "core/families/structured/structure_reader.hpp"

namespace regretlab::structured {
namespace {

constexpr std::size_t max_displayed_alternatives = 6;

std::optional<bandit::CharacteristicTime> solve_characteristic_time(Structure& structure,
                                                                    VectorView means) {
  auto allocation = compute_optimal_allocation(structure, means, {.counts_pulls = true});
  if (!allocation) return std::nullopt;
  // If the best arm has no competing arm, any proportions are optimal.
  if (allocation->constant == 0) allocation->pulls.assign(means.size(), 1);
  scale_vector(allocation->pulls,
               1 / std::accumulate(allocation->pulls.begin(), allocation->pulls.end(), 0.0));
  return bandit::CharacteristicTime{allocation->constant, allocation->pulls};
}

// A finite-armed scenario with an optional declared structure. The default structure is
// unconstrained.
class StructuredBandit final : public bandit::Bandit {
 public:
  StructuredBandit(const bandit::Bandit& base_bandit, const Json& environment)
      : Bandit(base_bandit) {
    if (ground_truth_.is_stationary) means_ = ground_truth_.means;
    if (!environment.contains("structure")) return;
    prefix_error_path("structure", [&] {
      if (!means_) throw InputError("", "needs fixed `means`, with no `prior` and no `change`");
      structure_ = read_structure(environment["structure"], ground_truth_.arm_count,
                                  ground_truth_.reward_family);
      ground_truth_.declared_structure = std::make_shared<const Json>(environment["structure"]);
      means_ = check_means(environment["structure"], *means_);
      if (ground_truth_.is_bounded()) {
        for (double& mean : *means_) mean = std::clamp(mean, 0.0, 1.0);
      }
    });
  }

  Json get_properties() const override {
    bandit::BanditProperties properties = compute_properties();
    if (!structure_) return serialise(properties);
    properties.unstructured_bound = std::exchange(properties.lower_bound, std::nullopt);
    if (!get_allocation()) return serialise(properties);
    auto& bound = properties.lower_bound.emplace();
    bound = {
        get_allocation()->constant, {get_allocation()->pulls}, get_allocation()->relative_error};
    for (const ConfusingAlternative& alternative :
         std::span(get_allocation()->confusing_alternatives)
             .first(std::min(max_displayed_alternatives,
                             get_allocation()->confusing_alternatives.size()))) {
      if (!bound.alternatives) bound.alternatives.emplace();
      bound.alternatives->push_back({alternative.means, alternative.fraction});
    }
    return serialise(properties);
  }

  std::vector<Bound> compute_bounds() const override {
    std::vector<Bound> bounds = Bandit::compute_bounds();
    if (!structure_ || ground_truth_.goal.is_fixed_confidence()) return bounds;
    // The minimax and Lai-Robbins lower bounds do not apply to a policy that knows the structure.
    std::erase_if(bounds, [](const Bound& bound) { return bound.side != Bound::Side::asymptotic; });
    for (Bound& bound : bounds) {
      bound.label = "Unstructured Lai–Robbins bound (asymptotic)";
      bound.assumptions =
          "For policies that must also handle means outside the structure. It bounds only the "
          "rate of growth.";
    }
    if (!get_allocation()) return bounds;
    bounds.push_back({.label = "Graves–Lai bound (asymptotic)",
                      .assumptions = "For policies that are consistent on the structure. It bounds "
                                     "only the rate of growth.",
                      .side = Bound::Side::asymptotic,
                      .evaluate = [constant = get_allocation()->constant](
                                      double round) { return constant * std::log(round); },
                      .constant = get_allocation()->constant});
    return bounds;
  }

  Plan make_plan(const Family& family, const Json& policy) const override {
    if (family.name != "structured") return Bandit::make_plan(family, policy);
    const int arm_count = ground_truth_.arm_count;
    const JsonReader input(policy);
    if (arm_count > max_arm_count) {
      throw InputError("kind", mark_name(input.get_text("kind")) + " allows at most " +
                                   to_text(max_arm_count) + " arms, not " + to_text(arm_count));
    }
    GroundTruth truth{{ground_truth_, structure_}, means_};
    if (structure_) {
      truth.structure_kind = JsonReader(*ground_truth_.declared_structure).get_text("kind");
    } else {
      truth.structure =
          std::make_shared<UnconstrainedStructure>(arm_count, ground_truth_.reward_family);
    }
    auto parsed_policy = get_policies().read(policy, truth);
    // SP-lambda stores a list of alternatives for each arm that it has assumed to be the best.
    parsed_policy.plan.bytes_per_run += 8.0 * arm_count * arm_count * (arm_count + 8);
    parsed_policy.plan.relative_cost *= 10.0 * arm_count;
    return apply_skip_ahead(complete_plan(parsed_policy.plan,
                                          [parsed_policy, problem = Problem(truth)] {
                                            return parsed_policy.make(problem);
                                          }),
                            [&] { return parsed_policy.make_accelerated(truth); });
  }

 private:
  std::optional<bandit::Oracle> make_oracle() const override {
    if (!structure_) return std::nullopt;
    return bandit::Oracle{
        [structure = structure_](VectorView means, VectorView weights, Vector& projection) {
          structure->project({means, weights}, projection);
        },
        [structure = structure_](VectorView means, VectorView weights, int arm,
                                 Vector& alternative) {
          return structure->find_best_response({means, weights}, arm, alternative);
        }};
  }

  // All runs share the means, so the result is computed once and cached.
  bandit::TimeSolver make_time_solver() const override {
    if (!structure_) return Bandit::make_time_solver();
    return [structure = structure_, means = means_.value_or(Vector{}),
            cache = time_cache_](VectorView) {
      if (!cache->is_solved) *cache = {true, solve_characteristic_time(*structure, means)};
      return cache->time;
    };
  }

  // Computed lazily, since workers never need it.
  const std::optional<Allocation>& get_allocation() const {
    if (!std::exchange(is_solved_, true))
      allocation_ = compute_optimal_allocation(*structure_, means_.value_or(Vector{}));
    return allocation_;
  }

  std::shared_ptr<Structure> structure_;
  std::optional<Vector> means_;  // Projected onto the structure.
  struct CharacteristicTimeCache {
    bool is_solved;
    std::optional<bandit::CharacteristicTime> time;
  };
  std::shared_ptr<CharacteristicTimeCache> time_cache_ =
      std::make_shared<CharacteristicTimeCache>();
  mutable bool is_solved_ = false;
  mutable std::optional<Allocation> allocation_;
};

}  // namespace

EnvironmentKind add_structure_support(EnvironmentKind base_kind) {
  base_kind.kind.parameters.push_back(make_structure_parameter());
  base_kind.families.emplace_back("structured");
  base_kind.make_scenario = [make_base_scenario = base_kind.make_scenario](const Json& environment,
                                                                           std::int64_t horizon) {
    return std::make_unique<StructuredBandit>(
        static_cast<const bandit::Bandit&>(*make_base_scenario(environment, horizon)), environment);
  };
  return base_kind;
}

}  // namespace regretlab::structured
