#include "core/families/linear/algorithms/linucb.hpp"

namespace regretlab::linear {
namespace {

struct SpectralUcb final : SpectralSettings {
  PolicyDescriptor describe() {
    return {{.id = "spectral-ucb",
             .title = "Spectral UCB",
             .summary = "LinUCB on the nodes, with a penalty on differences between neighbours.",
             .source = "Valko, Munos, Kveton and Kocák (2014)",
             .formulas = {{R"(\hat\theta_a + \rho \sqrt{V^{-1}_{aa}})"},
                          {R"(V = w L + \lambda I + \operatorname{diag}(T))"},
                          {R"(\rho = B + \sigma \sqrt{\ln \frac{\det V}{\delta^2 \det V_0}})"}}},
            {make_delta_field(), make_norm_field(), make_lambda_field(), make_smoothing_field(),
             make_mean_field(), make_noise_field(), bind_field(ties, make_ties_parameter())}};
  }

  std::string get_warning(const GroundTruth& truth) const { return get_radius_warning(truth); }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return make_ucb_learner(problem, make_model(problem), make_confidence_radius());
  }
};

}  // namespace

PolicyKind declare_spectral_ucb_policy() { return Policies::make_registration<SpectralUcb>(); }

}  // namespace regretlab::linear
