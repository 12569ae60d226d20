#include "core/bandit/learners/script_learner.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class ScriptLearnerBatch final : public LearnerBatch {
 public:
  explicit ScriptLearnerBatch(Program program) : program_(std::move(program)) {}

  void start(std::span<const Key> run_keys) override {
    learners_.clear();
    learners_.reserve(run_keys.size());
    for (const Key run_key : run_keys) learners_.emplace_back(program_, run_key);
  }

  void choose(double round, std::span<int> arms) override {
    for (std::size_t run_index = 0; run_index < arms.size(); ++run_index)
      arms[run_index] = learners_[run_index].choose(round);
  }

  void learn(std::span<const int> arms, std::span<const double> rewards) override {
    for (std::size_t run_index = 0; run_index < arms.size(); ++run_index)
      learners_[run_index].learn(arms[run_index], rewards[run_index]);
  }

  // Custom code uses batches of one run, so no run is ever removed.
  void deactivate_run(int /*run*/) override {}

  BeliefSnapshot inspect() const override { return learners_.front().inspect(); }
  std::unique_ptr<LearnerBatch> clone() const override {
    return std::make_unique<ScriptLearnerBatch>(*this);
  }

 private:
  Program program_;
  std::vector<ScriptLearner> learners_;
};

struct CustomPolicy : ScriptPolicy {
  PolicyDescriptor describe() { return describe_as(R"(A_t = \text{choose}(t))"); }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    JsonBuilder extra_fields;
    if (!problem.is_bounded()) extra_fields.set_entry("variance", problem.variance());
    return std::make_unique<ScriptLearnerBatch>(Program(*policy, problem.arm_count, problem.horizon,
                                                        extra_fields,
                                                        problem.declared_structure.get()));
  }
};

}  // namespace

PolicyKind declare_custom_policy() { return Policies::make_registration<CustomPolicy>(); }

}  // namespace regretlab::finite
