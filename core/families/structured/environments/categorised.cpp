#include "core/families/structured/environments/categorised.hpp"

#include "core/families/structured/structure_reader.hpp"

namespace regretlab::structured {
namespace {

std::vector<int> assign_group_indices(const Vector& categories, int arm_count) {
  check_per_arm_length("categories", categories.size(), arm_count);
  Vector distinct_categories;
  std::vector<int> group_indices;
  for (const double category : categories) {
    group_indices.push_back(static_cast<int>(std::ranges::find(distinct_categories, category) -
                                             distinct_categories.begin()));
    if (group_indices.back() == std::ssize(distinct_categories))
      distinct_categories.push_back(category);
  }
  return group_indices;
}

}  // namespace

StructureKind declare_categorised_structure() {
  return {{{.id = CategorisedStructure::id,
            .title = "Categorised",
            .summary = "Arms form known groups, and every arm of one group is at least as good as "
                       "all the others."},
           {declare_list("categories", "Groups", Required{}, wide_range,
                         "One number for each arm. Arms with equal numbers form a group.")}},
          [](const JsonReader& input, int arm_count,
             const RewardFamily& reward_family) -> std::unique_ptr<Structure> {
            return std::make_unique<CategorisedStructure>(
                reward_family, assign_group_indices(input.get_list("categories"), arm_count));
          }};
}

}  // namespace regretlab::structured
