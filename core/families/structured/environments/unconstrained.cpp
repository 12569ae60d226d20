#include "core/families/structured/environments/unconstrained.hpp"

#include "core/families/structured/structure_reader.hpp"

namespace regretlab::structured {

StructureKind declare_unconstrained_structure() {
  return {{{.id = UnconstrainedStructure::id,
            .title = "Unconstrained",
            .summary = "The means can take any values."},
           {}},
          [](const JsonReader& /*input*/, int arm_count,
             const RewardFamily& reward_family) -> std::unique_ptr<Structure> {
            return std::make_unique<UnconstrainedStructure>(arm_count, reward_family);
          }};
}

}  // namespace regretlab::structured
