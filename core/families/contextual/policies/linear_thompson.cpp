#include "core/families/contextual/disjoint_models.hpp"

namespace regretlab::contextual {
namespace {

class LinearThompsonLearner final : public DisjointModels<LinearThompsonLearner> {
 public:
  LinearThompsonLearner(const Problem& problem, const DisjointSettings& settings, double sigma)
      : DisjointModels(problem, settings), sigma_(sigma) {}

  int choose(double /*round*/, VectorView context, Rng& rng) override {
    compute_scores(context, [&](int arm) {
      return sigma_ > 0 ? sigma_ * rng.normal() * compute_width(arm, context) : 0;
    });
    return select_best_arm(rng);
  }

 private:
  double sigma_;
};

struct LinearThompson : DisjointSettings {
  double sigma;

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "linear-thompson",
         .title = "Disjoint linear Thompson",
         .summary = "Fits a ridge regression for each arm, samples each arm's prediction from a "
                    "normal distribution around the fit, and plays the highest.",
         .source = "Agrawal and Goyal (2013)",
         .formulas =
             {{R"(\mathcal N(\langle x, \hat\theta_a \rangle,\ \sigma^2 x^\top V_a^{-1} x))"}}},
        bind_field(sigma, declare_number("sigma", "Noise σ", 1.0, {0, 1e6}, {0, 5},
                                         "Larger values explore more.")));
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<LinearThompsonLearner>(problem, *this, sigma);
  }
};

}  // namespace

PolicyKind declare_linear_thompson_policy() {
  return Policies::make_registration<LinearThompson>();
}

}  // namespace regretlab::contextual
