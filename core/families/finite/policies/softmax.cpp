#include "core/bandit/learners/exponential_weights.hpp"
#include "core/bandit/learners/kernels/simplex_weights.hpp"
#include "core/families/finite/algorithms/estimates.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class SoftmaxLearner {
 public:
  SoftmaxLearner(ValueEstimates estimates, double temperature)
      : inverse_temperature_(1 / temperature),
        estimates_(std::move(estimates)),
        losses_(estimates_.get_arm_count(), -estimates_.values()[0]),
        weights_(estimates_.get_arm_count()) {
    weights_.reset(losses_, inverse_temperature_);
  }

  int choose(double /*round*/, PolicyRng& rng) {
    if (!estimates_.unobserved_arms().empty())
      return estimates_.unobserved_arms().choose_arm(Ties::random, rng);
    return weights_.draw(rng).first;
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) {
    estimates_.learn(arm, reward);
    losses_[arm] = -estimates_.values()[arm];
    weights_.update_arm(losses_, inverse_temperature_, arm);
  }

  BeliefSnapshot inspect() const {
    if (!estimates_.unobserved_arms().empty())
      return {.beliefs = estimates_.get_beliefs(), .reason = UnobservedArms::reason};
    return {.beliefs = estimates_.get_beliefs(),
            .reason = "it was drawn at random",
            .probabilities =
                compute_ftrl_probabilities(Potential::negentropy, losses_, inverse_temperature_)};
  }

 private:
  double inverse_temperature_;
  ValueEstimates estimates_;
  std::vector<double> losses_;  // The negated estimates.
  ExponentialWeights weights_;
};

// P is proportional to exp(Q / temperature).
struct Softmax : PolicyDefaults {
  Auto temperature;
  std::optional<double> initial_value;
  std::optional<double> step_size;

  PolicyDescriptor describe() {
    return {{.id = "softmax",
             .title = "Softmax",
             .summary = "Draws an arm at random, favouring those with higher estimates.",
             .formulas = {{.tex = R"(P_a \propto \exp(\hat\mu_a / \tau))"}}},
            {bind_field(temperature,
                        declare_number("temperature", "Temperature τ",
                                       Automatic{"0.1, or 0.1σ for unbounded rewards"},
                                       {1e-12, 1e12}, {0.01, 10}, "Larger values explore more.")),
             bind_field(initial_value, make_initial_estimate_parameter()),
             bind_field(step_size, make_step_parameter())}};
  }

  void resolve(const Problem& problem) {
    temperature.set_default(0.1 * problem.get_reward_scale());
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(
        SoftmaxLearner(ValueEstimates(problem.arm_count, initial_value, step_size), temperature));
  }
};

}  // namespace

PolicyKind declare_softmax_policy() { return Policies::make_registration<Softmax>(); }

}  // namespace regretlab::finite
