#include "core/families/contextual/policy.hpp"

namespace regretlab::contextual {
namespace {

class FixedArmLearner final : public Learner {
 public:
  explicit FixedArmLearner(int arm) : arm_(arm) {}

  int choose(double /*round*/, VectorView /*context*/, Rng& /*rng*/) override { return arm_; }
  void learn(VectorView /*context*/, int /*arm*/, double /*reward*/, Rng& /*rng*/) override {}
  std::unique_ptr<Learner> clone() const override {
    return std::make_unique<FixedArmLearner>(*this);
  }

 private:
  int arm_;
};

struct BestFixedArm : PolicyDefaults {
  int arm;

  static PolicyDescriptor describe() {
    return {{.id = "best-fixed-arm",
             .title = "Best fixed arm",
             .summary = "A baseline that knows the most frequent label and always plays that arm.",
             .formulas = {{R"(\operatorname{argmax}_a\ \text{rows labelled } a)"}}}};
  }

  void resolve(const GroundTruth& truth) { arm = truth.most_frequent_label; }

  std::unique_ptr<Learner> make(const Problem& /*problem*/) const {
    return std::make_unique<FixedArmLearner>(arm);
  }
};

}  // namespace

PolicyKind declare_best_fixed_arm_policy() { return Policies::make_registration<BestFixedArm>(); }

}  // namespace regretlab::contextual
