#include <numbers>

#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

struct Ucb1 : PolicyDefaults {
  Auto c;
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "ucb1",
             .title = "UCB1",
             .summary = "Plays the highest upper confidence bound. The bounds widen over time, so "
                        "it does not need to know the horizon.",
             .source = "Auer, Cesa-Bianchi and Fischer (2002)",
             .formulas = {{.tex = R"(\hat\mu_a + c \sqrt{\frac{\ln t}{T_a}})", .is_score = true}}},
            {bind_field(c, declare_number("c", "Exploration c",
                                          Automatic{"√2, or √8 σ for unbounded rewards"}, {0, 1e7},
                                          {0, 4}, "Larger values explore more.")),
             bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) { c.set_default(std::sqrt(8 * problem.variance())); }

  std::vector<Bound> compute_bounds(const GroundTruth& ground_truth) const {
    if (c.is_specified() || !ground_truth.means) return {};
    double slope = 0;
    double offset = 0;
    for (const double gap : ground_truth.compute_gaps()) {
      slope += gap > 0 ? 32 * ground_truth.variance() / gap : 0;
      offset += (1 + std::numbers::pi * std::numbers::pi / 3) * gap;
    }
    return {{.label = "gap-dependent bound",
             .assumptions =
                 "The sum of 32σ² ln(t)/gap + (1 + π²/3) gap, with σ² = 1/4 for rewards in "
                 "[0, 1]. It needs the default c.",
             .evaluate = [slope, offset](double t) { return slope * std::log(t) + offset; }}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    const auto compute_index = [c = c.value](const ArmStatistics& arm, double t) {
      return arm.mean() + c * std::sqrt(std::log(t) / arm.pull_count);
    };
    return make_index_policy(problem.arm_count, compute_index, ties);
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    return make_sqrt_index_kernel(problem.arm_count, c * c,
                                  {.round_term = [](double t) { return std::log(t); }}, ties);
  }
};

}  // namespace

PolicyKind declare_ucb1_policy() { return Policies::make_registration<Ucb1>(); }

}  // namespace regretlab::finite
