#include "core/experiment/families.hpp"

#include <vector>

#include "core/bandit/model/reward_family.hpp"
#include "core/families/structured/scenario.hpp"

namespace regretlab {
namespace {

// Lets each environment whose rewards follow a one-parameter distribution declare a structure.
Family add_structures(Family family) {
  for (EnvironmentKind& environment : family.environments) {
    if (bandit::is_reward_distribution(environment.kind.metadata.id))
      environment = structured::add_structure_support(environment);
  }
  return family;
}

}  // namespace

// Calls declare_NAME_family(), which that family's family.cpp defines.
#define FAMILY(name)                         \
  [] {                                       \
    extern Family declare_##name##_family(); \
    return declare_##name##_family();        \
  }()

const std::vector<Family>& get_families() {
  static const std::vector<Family> families{
      add_structures(FAMILY(finite)),  //
      FAMILY(structured),              //
      FAMILY(linear),                  //
      FAMILY(logistic),                //
      FAMILY(spectral),                //
      FAMILY(control),                 //
      FAMILY(contextual),              //
      FAMILY(online),                  //
      FAMILY(semibandit),              //
      FAMILY(mdp),                     //
  };
  return families;
}

}  // namespace regretlab
