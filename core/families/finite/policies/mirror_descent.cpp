#include "core/families/finite/algorithms/mirror_descent.hpp"

namespace regretlab::finite {
namespace {

struct MirrorDescent : MirrorDescentSettings {
  PolicyDescriptor describe() {
    return {{.id = "mirror-descent",
             .title = "Mirror descent",
             .summary = "Chooses the probabilities that minimise the estimated loss plus a convex "
                        "potential F. This form is also called follow the regularised leader.",
             .formulas =
                 {{.tex = R"(P = \operatorname{argmin}_P\ \eta \langle P, \hat L \rangle + F(P))"}},
             .required_trait = bounded},
            {bind_field(
                 potential,
                 declare_choice(
                     "potential", "Potential F", {potential_names.begin(), potential_names.end()},
                     "Negentropy gives Exp3. The quadratic can give an arm zero probability, "
                     "which biases its estimate.")),
             bind_field(eta, make_rate_parameter(
                                 "a rate for k arms, n rounds and round t. It is √(2 ln k / nk) "
                                 "for negentropy, 1/√t for Tsallis, "
                                 "√(2k ln n / n) for the log-barrier, and 1/√n for the quadratic. "
                                 "Under full feedback, negentropy's is √(8 ln k / n)")),
             bind_field(feedback, make_feedback_parameter())}};
  }
};

}  // namespace

PolicyKind declare_mirror_descent_policy() { return Policies::make_registration<MirrorDescent>(); }

}  // namespace regretlab::finite
