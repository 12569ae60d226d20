#include "core/families/structured/algorithms/saddle_point.hpp"

namespace regretlab::structured {
namespace {

// The talk's slide does not define its schedules; the settings in make() are the closest
// interpretation.
struct SpSlide : PolicyDefaults {
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "sp-slide",
         .title = "SP-k, as on the slide",
         .summary =
             "Follows the cited talk's pseudocode exactly. If noise takes the averages far from "
             "the structure, every arm passes its test, and it stops exploring.",
         .source = SaddlePointLearner::source,
         .formulas =
             {{R"(\text{exploit if some } A_i > \ln t)"},
              {R"(A_i = \min_{\lambda \in \mathrm{Alt}(i)} \textstyle\sum_a T_a\, d(\hat\mu_a, \lambda_a))"}}},
        {bind_field(ties, make_ties_parameter())}};
  }

  // Only exploration rounds call the oracle.
  static PolicyCost estimate_cost(const Problem& problem) {
    return {.relative_cost = std::min(1.0, 0.02 + 3000 / problem.horizon)};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    const SaddlePointLearner::Settings settings{
        .slack = {.source = Auto::Source::specified, .value = 0},
        .optimism = 0.5,
        .gap_floor = 0.03,
        .discount_factor = 1,
        .evidence_basis = SaddlePointLearner::EvidenceBasis::steps,
        .ties = ties,
        .subtracts_projection_cost = false};
    return make_learner_batch(SaddlePointLearner(problem.structure, Player::k, settings));
  }
};

}  // namespace

PolicyKind declare_sp_slide_policy() { return Policies::make_registration<SpSlide>(); }

}  // namespace regretlab::structured
