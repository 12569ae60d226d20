#include "core/bandit/model/problem.hpp"
#include "core/families/control/policy.hpp"

namespace regretlab::control {
namespace {

class SamplingController final : public Controller {
 public:
  SamplingController(const Problem& problem, const SystemPrior& prior)
      : Controller(problem, prior.lambda), deviation_(std::sqrt(prior.noise_variance)) {}

  std::unique_ptr<Controller> clone() const override {
    return std::make_unique<SamplingController>(*this);
  }

 private:
  void update_gain(Rng& rng) override {
    for (int attempt_count = 0; attempt_count < 100 && !try_sample_gain(deviation_, rng);)
      ++attempt_count;
  }

  double deviation_;
};

struct LqThompson : SystemPrior {
  PolicyDescriptor describe() {
    Parameter noise_parameter = bandit::make_noise_variance_parameter();
    noise_parameter.help =
        "The variance that the controller assumes for the noise on each coordinate.";
    noise_parameter.required_trait = {};
    return {
        {.id = "lq-thompson",
         .title = "LQ Thompson",
         .summary = "In each epoch, draws a system from the posterior and controls it optimally.",
         .source = "Ouyang, Gagrani and Jain (2017)",
         .formulas = {{R"(u = -K(\tilde F, \tilde G)\, x)"}}},
        {make_lambda_field(), bind_field(noise_variance, noise_parameter)}};
  }

  std::unique_ptr<Controller> make(const Problem& problem) const {
    return std::make_unique<SamplingController>(problem, *this);
  }
};

}  // namespace

PolicyKind declare_lq_thompson_policy() { return Policies::make_registration<LqThompson>(); }

}  // namespace regretlab::control
