#include "core/families/finite/algorithms/phased_elimination.hpp"

namespace regretlab::finite {
namespace {

struct SuccessiveRejects : PolicyDefaults {
  Ties ties;

  PolicyDescriptor describe() {
    return {{.id = "successive-rejects",
             .title = "Successive rejects",
             .summary = "Eliminates the worst of the remaining arms S once each has the number of "
                        "pulls shown, so that "
                        "one is left at the horizon.",
             .source = "Audibert, Bubeck and Munos (2010)",
             .formulas = {{.tex = R"(T_a = \left\lceil \frac{n - k}{L\, |S|} \right\rceil)"},
                          {.tex = R"(L = \tfrac12 + \textstyle\sum_{i=2}^k 1/i)"}}},
            {bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    double harmonic_sum = 0.5;
    for (int arm = 2; arm <= problem.arm_count; ++arm) harmonic_sum += 1.0 / arm;
    const auto get_phase = [pull_scale = (problem.horizon - problem.arm_count) /
                                         harmonic_sum](int active_count) {
      const auto compute_pull_count = [pull_scale](int remaining_count) {
        return std::max(1.0, std::ceil(pull_scale / remaining_count - 1e-9));
      };
      // Phases that need no further pulls are merged.
      int retained_count = active_count - 1;
      while (retained_count > 1 &&
             compute_pull_count(retained_count) == compute_pull_count(active_count))
        --retained_count;
      return Phase{compute_pull_count(active_count), retained_count};
    };
    return make_phased_elimination(problem.arm_count, get_phase, false, ties);
  }
};

}  // namespace

PolicyKind declare_successive_rejects_policy() {
  return Policies::make_registration<SuccessiveRejects>();
}

}  // namespace regretlab::finite
