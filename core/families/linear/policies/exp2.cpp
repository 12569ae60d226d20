#include "core/bandit/learners/exp2_weights.hpp"
#include "core/families/linear/frame.hpp"
#include "core/families/linear/list_learner.hpp"

namespace regretlab::linear {
namespace {

class Exp2Learner final : public ListLearner {
 public:
  Exp2Learner(const Problem& problem, double eta, double reward_scale)
      : weights_(problem.actions.get_entries(), problem.dimension, eta,
                 problem.get_max_pending_count()),
        reward_scale_(reward_scale) {}

  int choose(double /*round*/, const ActionList& /*actions*/, PolicyRng& rng) override {
    return weights_.draw_point(rng);
  }

  void learn(const ActionList& /*actions*/, int /*arm*/, double reward) override {
    weights_.learn(reward / reward_scale_);
  }

  void describe(const RoundSnapshot& snapshot, Json& frame) const override {
    DesignFrame design_frame = make_design_frame(snapshot, weights_.design());
    design_frame.exploration = weights_.gamma();
    for (DesignedAction& action : design_frame.arms) {
      action.estimate = reward_scale_ * weights_.estimate_mean(action.arm);
      action.probability = weights_.probabilities()[action.arm];
    }
    write(design_frame, frame);
  }

  std::unique_ptr<Learner> clone() const override { return std::make_unique<Exp2Learner>(*this); }

 private:
  Exp2Weights weights_;
  double reward_scale_;
};

struct Exp2 : PolicyDefaults {
  Auto eta, reward_scale;

  PolicyDescriptor describe() {
    return {
        {.id = "exp2",
         .title = "Exp2",
         .summary = "Exponential weights on least-squares estimates from one reward at a time. A "
                    "fraction γ = ηd of its plays follows a G-optimal design π.",
         .source = "Bubeck, Cesa-Bianchi and Kakade (2012); Lattimore and Szepesvári (2020)",
         .formulas = {{R"(P(a) = (1 - \gamma) \frac{\exp(\eta S_a / b)}{Z} + \gamma \pi(a))"},
                      {R"(S_a \leftarrow S_a + X\, a^\top \mathbb{E}_P[A A^\top]^{-1} A)"}}},
        {bind_field(eta,
                    declare_number("eta", "Learning rate η",
                                   Automatic{"√(ln k / 3dn), for k actions that span d dimensions"},
                                   {0, 100}, {0.001, 1},
                                   "Larger values follow the estimates more closely.")),
         bind_field(reward_scale,
                    declare_number("rewardSize", "Reward size b",
                                   Automatic{"the largest root mean square of an action's reward"},
                                   {1e-12, 1e12}, {0.1, 10}, "Rewards are divided by it."))}};
  }

  void resolve(const GroundTruth& truth) {
    validate_design_problem("exp2", truth);
    eta.set_default(Exp2Weights::compute_tuned_rate(truth.actions.get_entries(), truth.dimension,
                                                    truth.horizon));
    double max_squared_mean = 0;
    for (int arm = 0; arm < truth.actions.size(); ++arm) {
      const VectorView action = truth.actions[arm];
      const double mean = truth.theta.empty() ? 0 : dot(action, truth.theta);
      max_squared_mean =
          std::max(max_squared_mean, mean * mean + truth.prior_variance * dot(action, action));
    }
    reward_scale.set_default(std::sqrt(max_squared_mean + truth.variance));
  }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.bytes = 8.0 * problem.dimension * problem.get_max_pending_count(),
            .relative_cost = 2 + problem.actions.size() / 25.0};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<Exp2Learner>(problem, eta, reward_scale);
  }
};

}  // namespace

PolicyKind declare_exp2_policy() { return Policies::make_registration<Exp2>(); }

}  // namespace regretlab::linear
