#include "core/families/linear/follower.hpp"

#include <algorithm>
#include <utility>

namespace regretlab::linear {
namespace {

class LinearFollower final : public Follower {
 public:
  LinearFollower(const Problem& problem, std::unique_ptr<Learner> learner)
      : learner_(std::move(learner)),
        actions_(problem.actions),
        dimension_(problem.dimension),
        resamples_actions_(problem.get_action_set_kind() == ActionSetKind::fresh) {}

  std::optional<Decision> decide(double /*round*/, VectorView action_entries, double tolerance,
                                 Rng& rng) override {
    if (is_stopped_) return std::nullopt;
    if (resamples_actions_) {
      Matrix action_columns(dimension_, actions_.size());
      std::ranges::copy(action_entries, action_columns.entries().begin());
      actions_ = ActionList(action_columns.transposed());
    }
    PolicyRng policy_rng{Key(rng.next_bits())};
    auto decision = learner_->decide(actions_, tolerance, policy_rng);
    is_stopped_ = !decision;
    if (decision) decision->has_fixed_arms = !resamples_actions_;
    return decision;
  }

  void learn(int arm, double reward, VectorView /*observation*/) override {
    if (!is_stopped_) learner_->learn(actions_, arm, reward);
  }

 private:
  std::unique_ptr<Learner> learner_;
  ActionList actions_;
  int dimension_;
  bool resamples_actions_;
  bool is_stopped_ = false;
};

}  // namespace

std::unique_ptr<Follower> make_follower(const Problem& problem, std::unique_ptr<Learner> learner) {
  return std::make_unique<LinearFollower>(problem, std::move(learner));
}

}  // namespace regretlab::linear
