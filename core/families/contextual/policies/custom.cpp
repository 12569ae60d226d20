#include "core/bandit/learners/script_learner.hpp"
#include "core/families/contextual/policy.hpp"

namespace regretlab::contextual {
namespace {

class ScriptContextualLearner final : public Learner {
 public:
  explicit ScriptContextualLearner(Program program) : program_(std::move(program)) {}

  void start(Key run_key) override { script_learners_.emplace_back(program_, run_key); }

  int choose(double round, VectorView context, Rng& /*rng*/) override {
    const int arm = script_learners_.front().choose(round, context);
    if (std::exchange(is_inspection_requested_, false)) update_inspection();
    return arm;
  }

  void learn(VectorView /*context*/, int arm, double reward, Rng& /*rng*/) override {
    script_learners_.front().learn(arm, reward);
  }

  void request_inspection() override { is_inspection_requested_ = true; }
  VectorView get_estimates() const override { return estimates_; }
  VectorView get_scores() const override { return scores_; }
  std::unique_ptr<Learner> clone() const override {
    return std::make_unique<ScriptContextualLearner>(*this);
  }

 private:
  // The watch view needs an estimate and a score for every arm, or for none.
  void update_inspection() {
    const bandit::BeliefSnapshot snapshot =
        bandit::inspect_script(script_learners_.front().script());
    estimates_ = bandit::get_belief_centres(snapshot);
    scores_ = estimates_.empty() || snapshot.scores.empty() ? estimates_ : snapshot.scores;
  }

  Program program_;
  std::vector<bandit::ScriptLearner>
      script_learners_;  // Empty before start(); then holds one element.
  bool is_inspection_requested_ = false;
  Vector estimates_;
  Vector scores_;
};

struct CustomPolicy : ScriptPolicy {
  PolicyDescriptor describe() { return describe_as(R"(A_t = \text{choose}(t, x))"); }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    JsonBuilder extra_fields;
    extra_fields.set_entry("offers", "context").set_entry("dimension", problem.dimension);
    return std::make_unique<ScriptContextualLearner>(
        Program(*policy, problem.arm_count, problem.horizon, extra_fields));
  }
};

}  // namespace

PolicyKind declare_custom_policy() { return Policies::make_registration<CustomPolicy>(); }

}  // namespace regretlab::contextual
