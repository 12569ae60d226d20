#pragma once

// The description of a document that the core returns to the engine, and the schemas from which
// the build generates its TypeScript declarations.
#include "core/experiment/document.hpp"

namespace regretlab {

// Describes the data that is available before simulation: the document, labels, recorded rounds,
// measures, properties and bounds. If `is_point`, the experiment is one point of a sweep, which is
// recorded only at the horizon.
Json describe(const Experiment& experiment, bool is_point = false);

// describe_type() of the results of describe(), under "structs", and of each family's "properties"
// and "frames".
Json describe_result_types();

}  // namespace regretlab
