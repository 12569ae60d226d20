#include "core/families/structured/environments/unimodal.hpp"

#include "core/families/structured/structure_reader.hpp"

namespace regretlab::structured {

StructureKind declare_unimodal_structure() {
  return {{{.id = UnimodalStructure::id,
            .title = "Unimodal",
            .summary = "In the order of the arms, means rise to a peak and then fall."},
           {}},
          [](const JsonReader& /*input*/, int arm_count,
             const RewardFamily& reward_family) -> std::unique_ptr<Structure> {
            return std::make_unique<UnimodalStructure>(arm_count, reward_family);
          }};
}

}  // namespace regretlab::structured
