#include "core/families/finite/algorithms/nonstationary_ucb.hpp"

namespace regretlab::finite {
namespace {

struct SlidingWindowUcb : PolicyDefaults {
  Auto window;
  double c;
  Auto range;
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "sliding-window-ucb",
             .title = "Sliding-window UCB",
             .summary = "UCB that uses only the rewards of the last W rounds, so that it can "
                        "follow means that change.",
             .source = "Garivier and Moulines (2011)",
             .formulas = {{.tex = R"(\hat\mu_a + b \sqrt{\frac{c \ln \min(t, W)}{T_a}})",
                           .is_score = true}}},
            {bind_field(window, make_window_parameter()),
             bind_field(c, make_nonstationary_c_parameter()),
             bind_field(range, make_range_parameter()), bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) {
    window.set_default(compute_default_window(problem));
    range.set_default(problem.get_reward_width());
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    return {.bytes = NonstationaryStatistics::estimate_window_bytes(problem, window)};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_nonstationary_ucb(problem.arm_count,
                                  NonstationaryStatistics::make_windowed(problem, window),
                                  range * range * c, ties);
  }
};

}  // namespace

PolicyKind declare_sliding_window_ucb_policy() {
  return Policies::make_registration<SlidingWindowUcb>();
}

}  // namespace regretlab::finite
