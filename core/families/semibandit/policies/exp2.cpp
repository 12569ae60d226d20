#include <numeric>

#include "core/bandit/learners/exp2_weights.hpp"
#include "core/families/semibandit/importance_weighted_learner.hpp"

namespace regretlab::semibandit {
namespace {

// Exp2 with full-bandit feedback. The reward is -(total loss)/m, which lies in [-1, 0].
class Exp2Learner final : public Learner {
 public:
  Exp2Learner(const Problem& problem, std::shared_ptr<const Matrix> action_vectors, double eta)
      : m_(problem.m),
        action_vectors_(std::move(action_vectors)),
        weights_(action_vectors_->entries(), problem.coordinate_count, eta) {}

  void choose(double /*round*/, PolicyRng& rng, Action& action) override {
    operation_count += action_vectors_->cols();
    const VectorView action_vector = action_vectors_->column(weights_.draw_point(rng));
    action.clear();
    for (int coordinate = 0; coordinate < action_vectors_->rows(); ++coordinate) {
      if (action_vector[coordinate] > 0) action.push_back(coordinate);
    }
  }

  void learn(const Action& /*action*/, VectorView losses, PolicyRng& /*rng*/) override {
    weights_.learn(-std::reduce(losses.begin(), losses.end()) / m_);
  }

  Vector get_marginals() const override {
    Vector marginals(action_vectors_->rows());
    multiply(*action_vectors_, weights_.probabilities(), marginals);
    return marginals;
  }

  Vector get_estimates(double /*round_count*/) const override { return {}; }
  std::unique_ptr<Learner> clone() const override { return std::make_unique<Exp2Learner>(*this); }

 private:
  int m_;
  std::shared_ptr<const Matrix> action_vectors_;
  Exp2Weights weights_;
};

struct Exp2 : LearningRateSettings {
  std::shared_ptr<Matrix> action_vectors;  // One 0/1 indicator column per action.

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "exp2",
         .title = "Exp2 on totals",
         .summary = "Observes only the total loss Y, and estimates the losses of all M actions "
                    "from it by least "
                    "squares. A fraction γ = ηd of its plays follows a G-optimal design π.",
         .source = "Bubeck, Cesa-Bianchi and Kakade (2012); Lattimore and Szepesvári (2020)",
         .formulas =
             {{R"(P(a) = (1 - \gamma) \frac{\exp(-\eta \hat L_a / m)}{Z} + \gamma \pi(a))"},
              {R"(\hat L_a \leftarrow \hat L_a + Y a^\top \mathbb{E}_P[A A^\top]^{-1} A)"}}},
        "√(ln M / 3dn), where the actions span d dimensions");
  }

  void resolve(const Problem& problem) {
    const std::vector<Action> all_actions = list_actions("exp2", problem);
    const auto action_count = static_cast<int>(all_actions.size());
    if (1.0 * action_count * problem.coordinate_count * problem.coordinate_count >
        OptimalDesign::max_size)
      throw InputError("kind",
                       "`exp2` needs the actions times the square of the coordinates to be at "
                       "most " +
                           to_text(OptimalDesign::max_size));
    action_vectors = std::make_shared<Matrix>(problem.coordinate_count, action_count);
    for (int action_index = 0; action_index < action_count; ++action_index) {
      for (const int coordinate : all_actions[action_index])
        (*action_vectors)(coordinate, action_index) = 1;
    }
    const double default_rate = Exp2Weights::compute_tuned_rate(
        action_vectors->entries(), problem.coordinate_count, problem.horizon);
    eta.set_default(default_rate);
    // 2m sqrt(3dn ln M).
    regret_bound = action_count > 1 ? 2 * problem.m * std::log(action_count) / default_rate : 0;
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    const double d = problem.coordinate_count;
    return {.bytes = 24.0 * action_vectors->cols() + 8 * d * d,
            .relative_cost = 1 + action_vectors->cols() * (0.4 / d + d / 2000)};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<Exp2Learner>(problem, action_vectors, eta);
  }
};

}  // namespace

PolicyKind declare_exp2_policy() { return Policies::make_registration<Exp2>(); }

}  // namespace regretlab::semibandit
