#include "core/families/finite/algorithms/nonstationary_thompson.hpp"

namespace regretlab::finite {
namespace {

struct SlidingWindowThompson final : NonstationaryThompson {
  Auto window;

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "sliding-window-thompson",
         .title = "Sliding-window Thompson",
         .summary = "Thompson sampling that uses only the rewards of the last W rounds.",
         .formulas = {{.tex = R"(\theta_a \sim \text{posterior of the last } W \text{ rounds})",
                       .is_score = true}}},
        {bind_field(window, make_window_parameter())});
  }

  void resolve(const GroundTruth& ground_truth) {
    PriorSettings::resolve(ground_truth);
    window.set_default(compute_default_window(ground_truth));
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    return {.bytes = NonstationaryStatistics::estimate_window_bytes(problem, window)};
  }

  NonstationaryStatistics make_statistics(const Problem& problem) const override {
    return NonstationaryStatistics::make_windowed(problem, window);
  }
};

}  // namespace

PolicyKind declare_sliding_window_thompson_policy() {
  return Policies::make_registration<SlidingWindowThompson>();
}

}  // namespace regretlab::finite
