#include "core/bandit/model/feedback_queue.hpp"

#include "core/catalogue/declare.hpp"

namespace regretlab::bandit {

std::vector<Parameter> append_feedback_parameters(std::vector<Parameter> parameters) {
  parameters.push_back(
      {.key = "batch",
       .label = "Batch size",
       .type = Type::integer,
       .default_value = Omitted{},
       .range = {.low = 1, .high = 1e6},
       .slider_range = {.low = 1, .high = 1000},
       .help = "Rewards arrive together after this many rounds. If blank, each arrives at once."});
  parameters.push_back(
      declare_integer("delay", "Delay", Omitted{}, {0, 1e6}, {0, 1000},
                      "Each reward, or each batch, arrives this many rounds late."));
  return parameters;
}

}  // namespace regretlab::bandit
