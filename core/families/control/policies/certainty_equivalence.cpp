#include "core/families/control/policy.hpp"

namespace regretlab::control {
namespace {

class DitheringController final : public Controller {
 public:
  DitheringController(const Problem& problem, double lambda, double dither)
      : Controller(problem, lambda), dither_(dither) {}

  // Without the dither noise, u would stay 0 and G could not be identified.
  void choose(double round, VectorView state, Rng& rng, std::span<double> control) override {
    Controller::choose(round, state, rng, control);
    for (double& u : control) u += dither_ * rng.normal() / std::sqrt(std::sqrt(round));
  }

  std::unique_ptr<Controller> clone() const override {
    return std::make_unique<DitheringController>(*this);
  }

 private:
  void update_gain(Rng& rng) override { try_sample_gain(0, rng); }

  double dither_;
};

struct CertaintyEquivalence : SystemPrior {
  Auto dither;

  PolicyDescriptor describe() {
    return {{.id = "certainty-equivalence",
             .title = "Certainty equivalence",
             .summary = "In each epoch, controls the estimated system as if it were the true one. "
                        "It explores by adding decaying noise to the control.",
             .formulas = {{R"(u = -K(\hat F, \hat G)\, x + \mathcal N(0, s^2 t^{-1/2} I))"}}},
            {make_lambda_field(),
             bind_field(dither, declare_number("dither", "Dither s", Omitted{}, {0, 1e6}, {0, 5},
                                               "The scale of the noise added to the control. The "
                                               "default is σ, or 1 if λ is given."))}};
  }

  void resolve(const GroundTruth& truth) {
    SystemPrior::resolve(truth);
    dither.set_default(lambda.is_specified() ? 1 : std::sqrt(truth.variance));
  }

  std::unique_ptr<Controller> make(const Problem& problem) const {
    return std::make_unique<DitheringController>(problem, lambda, dither);
  }
};

}  // namespace

PolicyKind declare_certainty_equivalence_policy() {
  return Policies::make_registration<CertaintyEquivalence>();
}

}  // namespace regretlab::control
