#include "core/families/mdp/algorithms/psrl.hpp"

namespace regretlab::mdp {
namespace {

class DitheringAgent final : public PosteriorSampler {
 public:
  using PosteriorSampler::PosteriorSampler;

  bool replans_each_step() const override { return true; }
  PlanningKind get_planning_kind() const override { return PlanningKind::dithered; }
  std::unique_ptr<Agent> clone() const override { return std::make_unique<DitheringAgent>(*this); }
};

struct DitheringPsrl : ModelPrior {
  PolicyDescriptor describe() {
    return describe_as(
        {.id = "psrl-dithering",
         .title = "Dithering PSRL",
         .summary = "Draws a new MDP before every action, so it abandons long plans.",
         .formulas = {{R"(\tilde P(s, a) \sim \operatorname{Dirichlet}(\alpha + N(s, a, \cdot)))"},
                      {R"(\text{at every step})"}}});
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    return {.bytes = estimate_bytes(problem), .relative_cost = 1.0 * problem.episode_length};
  }

  std::unique_ptr<Agent> make(const Problem& problem) const {
    return std::make_unique<DitheringAgent>(problem, *this);
  }
};

}  // namespace

PolicyKind declare_psrl_dithering_policy() { return Policies::make_registration<DitheringPsrl>(); }

}  // namespace regretlab::mdp
