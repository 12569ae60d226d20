#include "core/families/finite/algorithms/gittins_index.hpp"
#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

class GittinsLearner {
 public:
  GittinsLearner(const Problem& problem, const PriorSettings& priors)
      : horizon_(problem.horizon),
        posteriors_(problem.arm_count, priors),
        scorer_(problem.arm_count, priors.ties) {}

  int choose(double round, Rng& rng) {
    const int remaining_rounds = static_cast<int>(horizon_ - round) + 1;
    return scorer_.argmax(
        [&](int arm) { return compute_gittins_index(posteriors_[arm], remaining_rounds); }, rng);
  }

  void learn(int arm, double reward, Rng& rng) { posteriors_.learn(arm, reward, rng); }

  BeliefSnapshot inspect() const { return scorer_.inspect({}, posteriors_.get_beliefs()); }

 private:
  double horizon_;
  Posteriors<BetaModel> posteriors_;
  ArmScorer scorer_;
};

// Plays the highest finite-horizon Gittins index, with no forced initial pulls.
struct Gittins : PriorSettings {
  static constexpr int max_horizon = 2000;

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "gittins",
         .title = "Finite-horizon Gittins",
         .summary = "Scores each arm separately, by the highest price per pull at which it is "
                    "worth playing. It is close "
                    "to Bayes-optimal, for any number of arms and up to 2,000 rounds.",
         .source = "Bradt, Johnson and Karlin (1956)",
         .formulas =
             {{.tex =
                   R"(\max_{1 \le \tau \le n - t + 1} \frac{E[\text{reward of } \tau \text{ pulls}]}{E[\tau]})",
               .is_score = true}},
         .required_trait = bounded});
  }

  static void resolve(const Problem& problem) {
    if (problem.horizon <= max_horizon) return;
    throw InputError("kind", "`gittins` needs a horizon of at most " + to_text(max_horizon) +
                                 ", not " + to_text(problem.horizon));
  }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.relative_cost = 1 + problem.horizon * problem.horizon / 900};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(GittinsLearner(problem, *this));
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    return make_lazy_gittins_kernel(problem, *this);
  }
};

}  // namespace

PolicyKind declare_gittins_policy() { return Policies::make_registration<Gittins>(); }

}  // namespace regretlab::finite
