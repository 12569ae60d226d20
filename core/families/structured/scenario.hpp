#pragma once

#include "core/catalogue/family.hpp"

namespace regretlab::structured {

// Lets a finite-armed environment declare a structure, and run this family's policies.
EnvironmentKind add_structure_support(EnvironmentKind base_kind);

}  // namespace regretlab::structured
