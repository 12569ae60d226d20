#include "core/families/finite/algorithms/phased_elimination.hpp"

namespace regretlab::finite {
namespace {

struct SequentialHalving : PolicyDefaults {
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "sequential-halving",
         .title = "Sequential halving",
         .summary = "Splits the horizon into equal phases. Each keeps the better half of the "
                    "remaining arms S, judged by that phase's rewards.",
         .source = "Karnin, Koren and Somekh (2013)",
         .formulas =
             {{.tex =
                   R"(\left\lfloor \frac{n}{|S| \lceil \log_2 k \rceil} \right\rfloor \text{ pulls each})"}}},
        {bind_field(ties, make_ties_parameter())}};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    const auto get_phase = [n = problem.horizon,
                            phase_count =
                                std::ceil(std::log2(problem.arm_count))](int active_count) {
      return Phase{.pull_count = std::floor(n / (active_count * phase_count)),
                   .retained_count = (active_count + 1) / 2};
    };
    return make_phased_elimination(problem.arm_count, get_phase, true, ties);
  }
};

}  // namespace

PolicyKind declare_sequential_halving_policy() {
  return Policies::make_registration<SequentialHalving>();
}

}  // namespace regretlab::finite
