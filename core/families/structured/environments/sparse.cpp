#include "core/families/structured/environments/sparse.hpp"

#include "core/families/structured/structure_reader.hpp"

namespace regretlab::structured {

StructureKind declare_sparse_structure() {
  return {{{.id = SparseStructure::id,
            .title = "Sparse",
            .summary = "No mean is below the level, and at most s are above it."},
           {declare_integer("s", "Sparsity s", 1.0, {1, max_arm_count}, {.low = 1, .high = 10},
                            "The number of means that may exceed the level."),
            declare_number("level", "Level", 0.0, wide_range, {.low = 0, .high = 1},
                           "The mean of all other arms.")}},
          [](const JsonReader& input, int arm_count,
             const RewardFamily& reward_family) -> std::unique_ptr<Structure> {
            const double level = input.get_number("level");
            if (reward_family.is_positive() && level <= 0)
              throw InputError("level", "must be above 0 for these rewards, not " + to_text(level));
            if (reward_family.is_bounded() && (level < 0 || level > 1))
              throw InputError("level", "must be between 0 and 1, not " + to_text(level));
            return std::make_unique<SparseStructure>(arm_count, reward_family,
                                                     input.get_integer("s"), level);
          }};
}

}  // namespace regretlab::structured
