#include "core/families/linear/algorithms/thompson_sampling.hpp"

namespace regretlab::linear {
namespace {

struct SpectralThompson final : SpectralSettings {
  PolicyDescriptor describe() {
    return {{.id = "spectral-thompson",
             .title = "Spectral Thompson",
             .summary = "Samples all the means jointly from the posterior, under a prior in which "
                        "neighbours have similar means.",
             .source = "Kocák, Valko, Munos and Agrawal (2014)",
             .formulas = {{R"(\tilde\theta \sim \mathcal N(\hat\theta,\ c V^{-1}))"},
                          {R"(V = w L + \lambda I + \operatorname{diag}(T))"}}},
            {make_inflation_field(), make_lambda_field(), make_smoothing_field(), make_mean_field(),
             make_noise_field(), make_delta_field(), make_norm_field(),
             bind_field(ties, make_ties_parameter())}};
  }

  std::string get_warning(const GroundTruth& truth) const {
    return inflation == Inflation::radius ? get_radius_warning(truth)
                                          : RidgeSettings::get_warning(truth);
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return make_thompson_learner(problem, make_model(problem), make_sampling_radius(problem),
                                 inflation != Inflation::none);
  }
};

}  // namespace

PolicyKind declare_spectral_thompson_policy() {
  return Policies::make_registration<SpectralThompson>();
}

}  // namespace regretlab::linear
