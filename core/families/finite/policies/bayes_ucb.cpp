#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

template <class Model>
class QuantileLearner {
 public:
  QuantileLearner(int arm_count, const PriorSettings& priors)
      : posteriors_(arm_count, priors), scorer_(arm_count, priors.ties) {}

  int choose(double round, Rng& rng) {
    const double tail_probability = 1 / std::max(round, 2.0);
    return scorer_.argmax(
        [&](int arm) { return posteriors_[arm].upper_quantile(tail_probability); }, rng);
  }

  void learn(int arm, double reward, Rng& rng) { posteriors_.learn(arm, reward, rng); }

  BeliefSnapshot inspect() const {
    return scorer_.inspect(quantile_labels, posteriors_.get_beliefs());
  }

 private:
  Posteriors<Model> posteriors_;
  ArmScorer scorer_;
};

// Plays the highest posterior quantile of order 1 - 1/max(t, 2). Only a flat prior forces pulls.
struct BayesUcb : PriorSettings {
  PolicyDescriptor describe() {
    return describe_as({.id = "bayes-ucb",
                        .title = "Bayes-UCB",
                        .summary = "Plays the arm whose posterior has the highest upper quantile.",
                        .source = "Kaufmann, Cappé and Garivier (2012)",
                        .formulas = {{.tex = R"(q : P(\mu_a > q \mid \text{data}) = 1/t)"}}});
  }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.relative_cost = problem.is_gaussian() ? 1.0 : problem.is_bounded() ? 9.0 : 200.0};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_bayesian_learners<QuantileLearner>(problem, *this);
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    return make_quantile_kernel(problem, *this);
  }
};

}  // namespace

PolicyKind declare_bayes_ucb_policy() { return Policies::make_registration<BayesUcb>(); }

}  // namespace regretlab::finite
