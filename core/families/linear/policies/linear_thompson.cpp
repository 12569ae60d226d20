#include "core/families/linear/algorithms/thompson_sampling.hpp"

namespace regretlab::linear {
namespace {

struct LinearThompson final : RidgeSettings {
  PolicyDescriptor describe() {
    return {{.id = "linear-thompson",
             .title = "Linear Thompson",
             .summary = "Samples θ from a normal distribution around the ridge-regression "
                        "estimate, and plays the best action for that sample.",
             .source = "Agrawal and Goyal (2013)",
             .formulas = {{R"(\tilde\theta \sim \mathcal N(\hat\theta,\ c V^{-1}))"},
                          {R"(\operatorname{argmax}_a \langle a, \tilde\theta \rangle)"}}},
            {make_inflation_field(), make_lambda_field(), make_noise_field(), make_delta_field(),
             make_norm_field(), bind_field(ties, make_ties_parameter())}};
  }

  std::string get_warning(const GroundTruth& truth) const {
    return inflation == Inflation::radius ? get_radius_warning(truth)
                                          : RidgeSettings::get_warning(truth);
  }

  std::vector<Bound> compute_bounds(const GroundTruth& truth) const {
    const RegretBoundTerms terms(truth, truth.actions, lambda);
    const bool is_prior_correct =
        truth.theta.empty() && noise_variance == truth.variance &&
        std::abs(truth.prior_variance * lambda / noise_variance - 1) < 1e-9;
    if (!is_prior_correct || inflation != Inflation::none || terms.y == 0) return {};
    return {{.label = "Bayesian bound",
             .assumptions = "It bounds the regret averaged over θ, since the policy's prior and "
                            "noise are the true ones.",
             .evaluate = [terms, sigma = std::sqrt(noise_variance)](double n) {
               return sigma * std::sqrt(terms.d * n * terms.compute_log_det_bound(n) * terms.y /
                                        std::log1p(terms.y));
             }}};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return make_thompson_learner(problem, make_model(problem), make_sampling_radius(problem),
                                 inflation != Inflation::none);
  }
};

}  // namespace

PolicyKind declare_linear_thompson_policy() {
  return Policies::make_registration<LinearThompson>();
}

}  // namespace regretlab::linear
