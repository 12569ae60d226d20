#include "core/families/semibandit/importance_weighted_learner.hpp"
#include "core/families/semibandit/marginals.hpp"
#include "core/families/semibandit/policy.hpp"
#include "core/numeric/random/softmax_sampler.hpp"

namespace regretlab::semibandit {
namespace {

class ExponentialWeightsLearner final
    : public ImportanceWeightedLearner<ExponentialWeightsLearner> {
 public:
  ExponentialWeightsLearner(const Problem& problem, std::vector<Action> all_actions, double eta)
      : ImportanceWeightedLearner(problem, eta),
        all_actions_(std::make_shared<const std::vector<Action>>(std::move(all_actions))),
        softmax_sampler_(std::max(1, static_cast<int>(all_actions_->size()))) {}

  void choose(double /*round*/, PolicyRng& rng, Action& action) override {
    costs_ = total_losses_;
    scale_vector(costs_, eta_);
    operation_count += static_cast<double>(total_losses_.size() + all_actions_->size());
    if (all_actions_->empty()) {
      draw_path(rng, action);
      return;
    }
    sums_.clear();
    for (const Action& candidate_action : *all_actions_)
      sums_.push_back(-sum_over_action(costs_, candidate_action));
    softmax_sampler_.set_scores(sums_, 1);
    marginals_.assign(problem_.coordinate_count, 0);
    for (std::size_t action_index = 0; action_index < all_actions_->size(); ++action_index) {
      for (const int coordinate : (*all_actions_)[action_index])
        marginals_[coordinate] += softmax_sampler_.probabilities()[action_index];
    }
    action = (*all_actions_)[softmax_sampler_.draw_index(rng)];
  }

  void learn(const Action& action, VectorView losses, PolicyRng& /*rng*/) override {
    for (std::size_t index = 0; index < action.size(); ++index)
      total_losses_[action[index]] += losses[index] / marginals_[action[index]];
  }

  Vector get_marginals() const override { return marginals_; }

 private:
  // Samples a path: from each node, takes an outgoing edge with probability proportional to its
  // marginal.
  void draw_path(Rng& rng, Action& action) {
    push_weights(problem_, costs_, sums_);
    compute_edge_marginals(problem_, costs_, sums_, marginals_);
    action.clear();
    int edge_index = 0;
    for (int node_index = 0; node_index != problem_.node_count - 1;
         node_index = problem_.edges[action.back()].head) {
      while (problem_.edges[edge_index].tail < node_index) ++edge_index;
      const int first_edge_index = edge_index;
      double total_weight = 0;
      for (sums_.clear();
           edge_index < problem_.coordinate_count && problem_.edges[edge_index].tail == node_index;
           ++edge_index)
        total_weight += sums_.emplace_back(marginals_[edge_index]);
      action.push_back(first_edge_index + draw_weighted_index(sums_, total_weight, rng));
    }
  }

  std::shared_ptr<const std::vector<Action>> all_actions_;
  SoftmaxSampler softmax_sampler_;
  Vector costs_;
  Vector sums_;
  Vector marginals_;
};

struct ExponentialWeights : LearningRateSettings {
  std::vector<Action> all_actions;  // Empty if the actions are paths.

  PolicyDescriptor describe() {
    return describe_as(
        {.id = "exponential-weights",
         .title = "Exponential weights",
         .summary = "Gives every action a weight that falls exponentially with its estimated loss: "
                    "by weight pushing on paths, and otherwise by listing all "
                    "M of them.",
         .formulas = {{.tex = R"(P(a) \propto \exp(-\eta \langle a, \hat L \rangle))"}}},
        "√(2 ln M / nmd)");
  }

  void resolve(const Problem& problem) {
    Vector log_sums;
    if (problem.set_kind == Problem::SetKind::paths) {
      push_weights(problem, Vector(problem.coordinate_count), log_sums);
    } else {
      all_actions = list_actions("exponential-weights", problem);
    }
    const double log_action_count =
        all_actions.empty() ? log_sums.front() : std::log(static_cast<double>(all_actions.size()));
    const double variance_bound = problem.horizon * problem.m * problem.coordinate_count;
    eta.set_default(std::sqrt(2 * log_action_count / variance_bound));
    regret_bound = std::sqrt(2 * variance_bound * log_action_count);
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    return estimate_listing_cost(all_actions, problem);
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<ExponentialWeightsLearner>(problem, all_actions, eta);
  }
};

}  // namespace

PolicyKind declare_exponential_weights_policy() {
  return Policies::make_registration<ExponentialWeights>();
}

}  // namespace regretlab::semibandit
