#include <bit>
#include <numeric>

#include "core/bandit/learners/exponential_weights.hpp"
#include "core/families/semibandit/importance_weighted_learner.hpp"

namespace regretlab::semibandit {
namespace {

// Exp3 with one arm per action. The loss is (total loss)/m, which lies in [0, 1].
class Exp3Learner final : public Learner {
 public:
  Exp3Learner(const Problem& problem, std::vector<Action> all_actions, double eta)
      : coordinate_count_(problem.coordinate_count),
        m_(problem.m),
        eta_(eta),
        all_actions_(std::make_shared<const std::vector<Action>>(std::move(all_actions))),
        total_losses_(all_actions_->size()),
        weights_(static_cast<int>(all_actions_->size())) {}

  void choose(double /*round*/, PolicyRng& rng, Action& action) override {
    operation_count += std::bit_width(total_losses_.size());
    std::tie(played_index_, played_probability_) = weights_.draw(rng);
    action = (*all_actions_)[played_index_];
  }

  void learn(const Action& /*action*/, VectorView losses, PolicyRng& /*rng*/) override {
    total_losses_[played_index_] +=
        std::reduce(losses.begin(), losses.end()) / (m_ * played_probability_);
    weights_.update_arm(total_losses_, eta_, played_index_);
  }

  Vector get_marginals() const override {
    Vector marginals(coordinate_count_);
    for (int action_index = 0; action_index < std::ssize(total_losses_); ++action_index) {
      for (const int coordinate : (*all_actions_)[action_index])
        marginals[coordinate] += weights_.get_probability(action_index);
    }
    return marginals;
  }

  Vector get_estimates(double /*round_count*/) const override { return {}; }
  std::unique_ptr<Learner> clone() const override { return std::make_unique<Exp3Learner>(*this); }

 private:
  int coordinate_count_;
  int m_;
  double eta_;
  std::shared_ptr<const std::vector<Action>> all_actions_;
  Vector total_losses_;
  bandit::ExponentialWeights weights_;
  int played_index_ = 0;
  double played_probability_ = 1;
};

struct Exp3 : LearningRateSettings {
  std::vector<Action> all_actions;

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "exp3",
         .title = "Exp3 on totals",
         .summary = "Treats each of the M actions as an arm, and uses only its total loss.",
         .formulas = {{.tex = R"(P(a) \propto \exp(-\eta \hat L_a / m))"}}},
        "√(2 ln M / nM)");
  }

  void resolve(const Problem& problem) {
    all_actions = list_actions("exp3", problem);
    const auto action_count = static_cast<double>(all_actions.size());
    const double horizon_times_actions = problem.horizon * action_count;
    eta.set_default(std::sqrt(2 * std::log(action_count) / horizon_times_actions));
    regret_bound = problem.m * std::sqrt(2 * horizon_times_actions * std::log(action_count));
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    return estimate_listing_cost(all_actions, problem);
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<Exp3Learner>(problem, all_actions, eta);
  }
};

}  // namespace

PolicyKind declare_exp3_policy() { return Policies::make_registration<Exp3>(); }

}  // namespace regretlab::semibandit
