#include "core/families/contextual/disjoint_models.hpp"

namespace regretlab::contextual {
namespace {

class EpsilonGreedyLearner final : public DisjointModels<EpsilonGreedyLearner> {
 public:
  EpsilonGreedyLearner(const Problem& problem, const DisjointSettings& settings, double epsilon)
      : DisjointModels(problem, settings), epsilon_(epsilon) {}

  int choose(double /*round*/, VectorView context, Rng& rng) override {
    compute_scores(context, [](int) { return 0; });
    return epsilon_ > 0 && rng.uniform() < epsilon_ ? rng.uniform_int(weights_.cols())
                                                    : select_best_arm(rng);
  }

 private:
  double epsilon_;
};

struct EpsilonGreedy : DisjointSettings {
  double epsilon;

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "epsilon-greedy",
         .title = "Disjoint ε-greedy",
         .summary = "Plays the arm with the highest ridge-regression prediction, or with "
                    "probability ε a random arm.",
         .formulas = {{R"(\operatorname{argmax}_a \langle x, \hat\theta_a \rangle)"},
                      {R"(\text{or, with probability } \varepsilon \text{, at random})"}}},
        bind_field(epsilon, declare_number("epsilon", "Exploration ε", 0.1, {0, 1}, {0, 1},
                                           "The probability of playing a uniformly random arm.")));
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<EpsilonGreedyLearner>(problem, *this, epsilon);
  }
};

}  // namespace

PolicyKind declare_epsilon_greedy_policy() { return Policies::make_registration<EpsilonGreedy>(); }

}  // namespace regretlab::contextual
