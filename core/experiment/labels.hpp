#pragma once

#include <string>
#include <vector>

#include <cstdint>
#include "core/catalogue/parameter.hpp"

namespace regretlab {

// Whether a label names a parameter by its key ("alpha 10") or by its form label ("α = 10").
enum class LabelStyle : std::uint8_t { keys, form };

// Returns a unique label for each policy of a validated document: its "label", or else its title
// with the parameters that differ from their defaults and are not swept.
std::vector<std::string> make_policy_labels(const Json& document,
                                            const std::vector<const Kind*>& kinds,
                                            LabelStyle style);

}  // namespace regretlab
