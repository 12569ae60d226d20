#include "core/bandit/learners/script_learner.hpp"
#include "core/families/linear/list_learner.hpp"

namespace regretlab::linear {
namespace {

// Runs custom code, which receives each round's actions.
class ScriptLinearLearner final : public ListLearner {
 public:
  ScriptLinearLearner(Program program, bool resamples_actions)
      : program_(std::move(program)), resamples_actions_(resamples_actions) {}

  void start(Key run_key) override { script_learners_.emplace_back(program_, run_key); }

  int choose(double round, const ActionList& actions, PolicyRng& /*rng*/) override {
    if (resamples_actions_) script_learners_.front().reset_statistics();
    return script_learners_.front().choose(
        round, round == 1 || resamples_actions_ ? actions.get_entries() : VectorView());
  }

  void learn(const ActionList& /*actions*/, int arm, double reward) override {
    script_learners_.front().learn(arm, reward);
  }

  void describe(const RoundSnapshot& snapshot, Json& frame) const override {
    script_learners_.front().describe(snapshot.arm, snapshot.reward, snapshot.means,
                                      snapshot.problem.to_finite_problem(), frame);
  }

  std::unique_ptr<Learner> clone() const override {
    return std::make_unique<ScriptLinearLearner>(*this);
  }

 private:
  Program program_;
  bool resamples_actions_;
  std::vector<bandit::ScriptLearner>
      script_learners_;  // Empty before start(); then holds one element.
};

struct CustomPolicy : ScriptPolicy {
  PolicyDescriptor describe() { return describe_as(R"(A_t = \text{choose}(t, \text{actions}))"); }

  static void resolve(const Problem& problem) {
    if (problem.get_action_set_kind() == ActionSetKind::fresh &&
        problem.get_max_pending_count() > 1)
      throw InputError("kind",
                       "`custom` learns of an action by its number, so with fresh actions it needs "
                       "each reward at once");
    if (problem.actions.size() > 0) return;
    throw InputError("kind",
                     "`custom` picks an action by its number, so it needs a list of actions, "
                     "fixed or fresh each round");
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    JsonBuilder extra_fields;
    extra_fields.set_entry("offers", "actions").set_entry("dimension", problem.dimension);
    if (!problem.is_logistic) extra_fields.set_entry("variance", problem.variance);
    return std::make_unique<ScriptLinearLearner>(
        Program(*policy, problem.actions.size(), problem.horizon, extra_fields),
        problem.get_action_set_kind() == ActionSetKind::fresh);
  }
};

}  // namespace

PolicyKind declare_custom_policy() { return Policies::make_registration<CustomPolicy>(); }

}  // namespace regretlab::linear
