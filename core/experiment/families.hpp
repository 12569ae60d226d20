#pragma once

#include <vector>

#include "core/catalogue/family.hpp"

namespace regretlab {

const std::vector<Family>& get_families();

}  // namespace regretlab
