#include "core/families/linear/algorithms/epsilon_greedy.hpp"

#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "core/families/linear/algorithms/regression_learner.hpp"
#include "core/families/linear/frame.hpp"

namespace regretlab::linear {
namespace {

class GreedyLearner final : public RegressionLearner {
 public:
  GreedyLearner(const Problem& problem, PosteriorModel model, double epsilon)
      : RegressionLearner(problem.actions.size(), std::move(model)), epsilon_(epsilon) {}

  int choose(double /*round*/, const ActionList& actions, PolicyRng& rng) override {
    return draw_should_explore(rng) ? rng.uniform_int(actions.size())
                                    : select_best_arm(regression_->estimate, actions, rng);
  }

  [[gnu::cold]] std::optional<Decision> decide(const ActionList& actions, double /*tolerance*/,
                                               PolicyRng& /*rng*/) override {
    actions.compute_scores(regression_->estimate, scores_);
    Decision decision{
        .exploration_probability = epsilon_, .scores = scores_, .score_name = "estimate"};
    decision.add_leaders(scores_);
    return decision;
  }

  void choose_in_region(Region& region, PolicyRng& rng, std::span<double> action) override {
    if (draw_should_explore(rng)) draw_direction(rng, weights_);
    region.find_maximiser(has_explored_ ? weights_ : regression_->estimate, ties_, rng, action);
  }

  void describe(const RoundSnapshot& snapshot, Json& frame) const override {
    write_frame(snapshot,
                {.rule = SelectionRule::greedy,
                 .regression = *regression_,
                 .width_scale = deviation_,
                 .deviation = deviation_,
                 .scores = scores_,
                 .explored = has_explored_},
                frame);
  }

  std::unique_ptr<Learner> clone() const override { return std::make_unique<GreedyLearner>(*this); }

 private:
  bool draw_should_explore(Rng& rng) {
    return has_explored_ = epsilon_ > 0 && rng.uniform() < epsilon_;
  }

  double epsilon_;
  bool has_explored_ = false;
};

}  // namespace

std::unique_ptr<Learner> make_greedy_learner(const Problem& problem, PosteriorModel model,
                                             double epsilon) {
  return std::make_unique<GreedyLearner>(problem, std::move(model), epsilon);
}

}  // namespace regretlab::linear
