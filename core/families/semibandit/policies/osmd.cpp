#include "core/families/semibandit/importance_weighted_learner.hpp"
#include "core/families/semibandit/marginals.hpp"

namespace regretlab::semibandit {
namespace {

class OsmdLearner final : public ImportanceWeightedLearner<OsmdLearner> {
 public:
  OsmdLearner(const Problem& problem, double eta)
      : ImportanceWeightedLearner(problem, eta),
        marginals_(problem.coordinate_count,
                   static_cast<double>(problem.m) / problem.coordinate_count) {}

  void choose(double /*round*/, PolicyRng& rng, Action& action) override {
    operation_count += problem_.coordinate_count;
    round_dependently(marginals_, rng, action);
  }

  void learn(const Action& action, VectorView losses, PolicyRng& /*rng*/) override {
    for (std::size_t index = 0; index < action.size(); ++index) {
      double& marginal = marginals_[action[index]];
      total_losses_[action[index]] += losses[index] / marginal;
      marginal *= std::exp(-eta_ * losses[index] / marginal);
    }
    for (double& weight : marginals_) weight = std::max(weight, 1e-300);
    project_capped_weights(marginals_, problem_.m);
  }

  Vector get_marginals() const override { return marginals_; }

 private:
  Vector marginals_;
};

struct Osmd : LearningRateSettings {
  PolicyDescriptor describe() {
    return describe_as(
        {.id = "osmd",
         .title = "OSMD",
         .summary = "Mirror descent on each coordinate's probability of being selected. The action "
                    "is sampled by dependent rounding.",
         .source = "Audibert, Bubeck and Lugosi (2014)",
         .formulas = {{.tex = R"(x_i \leftarrow \min(1,\ c\, x_i \exp(-\eta \hat y_i)))"}},
         .required_trait = "m-sets"},
        "√(2m(1 + ln(d/m)) / nd)");
  }

  void resolve(const Problem& problem) {
    const double d = problem.coordinate_count;
    const double potential_range = problem.m * (1 + std::log(d / problem.m));
    eta.set_default(std::sqrt(2 * potential_range / (problem.horizon * d)));
    regret_bound = std::sqrt(2 * problem.horizon * d * potential_range);
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<OsmdLearner>(problem, eta);
  }
};

}  // namespace

PolicyKind declare_osmd_policy() { return Policies::make_registration<Osmd>(); }

}  // namespace regretlab::semibandit
