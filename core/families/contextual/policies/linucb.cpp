#include "core/families/contextual/disjoint_models.hpp"

namespace regretlab::contextual {
namespace {

class LinUcbFollower final : public Follower {
 public:
  explicit LinUcbFollower(std::unique_ptr<Learner> learner) : learner_(std::move(learner)) {}

  std::optional<Decision> decide(double round, VectorView context, double tolerance,
                                 Rng& rng) override {
    context_.assign(context.begin(), context.end());
    learner_->choose(round, context_, rng);
    return decide_by_index(learner_->get_scores(), learner_->get_estimates(), tolerance);
  }

  void learn(int arm, double reward, VectorView /*observation*/) override {
    Rng unused_rng(Key(0));
    learner_->learn(context_, arm, reward, unused_rng);
  }

 private:
  std::unique_ptr<Learner> learner_;
  Vector context_;
};

class LinUcbLearner final : public DisjointModels<LinUcbLearner> {
 public:
  LinUcbLearner(const Problem& problem, const DisjointSettings& settings, double c)
      : DisjointModels(problem, settings), c_(c) {}

  int choose(double /*round*/, VectorView context, Rng& rng) override {
    compute_scores(context, [&](int arm) { return c_ * compute_width(arm, context); });
    return select_best_arm(rng);
  }

  std::unique_ptr<Follower> create_follower() const override {
    return std::make_unique<LinUcbFollower>(clone());
  }

 private:
  double c_;
};

struct LinUcb : DisjointSettings {
  double c;

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "linucb",
         .title = "Disjoint LinUCB",
         .summary = "Fits a ridge regression for each arm, and plays the arm with the highest "
                    "upper confidence bound.",
         .source = "Li, Chu, Langford and Schapire (2010)",
         .formulas = {{R"(\langle x, \hat\theta_a \rangle + c \sqrt{x^\top V_a^{-1} x})"}}},
        bind_field(c, declare_number("c", "Width c", 1.0, {0, 1e6}, {0, 5},
                                     "Larger values explore more.")));
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<LinUcbLearner>(problem, *this, c);
  }
};

}  // namespace

PolicyKind declare_linucb_policy() { return Policies::make_registration<LinUcb>(); }

}  // namespace regretlab::contextual
