#include "core/families/linear/algorithms/linucb.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "core/families/linear/algorithms/regression_learner.hpp"
#include "core/families/linear/farthest_point.hpp"
#include "core/families/linear/frame.hpp"
#include "core/families/linear/kernels/tracked_widths.hpp"

namespace regretlab::linear {
namespace {

class UcbLearner final : public RegressionLearner {
 public:
  UcbLearner(const Problem& problem, PosteriorModel model, ConfidenceRadius radius,
             std::shared_ptr<const ActionList> vertices)
      : RegressionLearner((vertices ? *vertices : problem.actions).size(), std::move(model)),
        radius_(radius),
        vertices_(std::move(vertices)),
        farthest_point_solver_(
            problem.get_action_set_kind() == ActionSetKind::ball ? problem.dimension : 0) {
    if (!problem.is_logistic && problem.get_action_set_kind() != ActionSetKind::fresh)
      tracked_widths_.emplace(vertices_ ? *vertices_ : problem.actions, *regression_);
  }

  int choose(double /*round*/, const ActionList& actions, PolicyRng& rng) override {
    const double radius = radius_.compute_radius(regression_->precision);
    if (tracked_widths_) {
      tracked_widths_->compute_scores(actions, regression_->precision, radius, scores_);
    } else {
      actions.compute_scores(regression_->estimate, scores_);
      for (int arm = 0; arm < actions.size(); ++arm)
        scores_[arm] +=
            radius * std::sqrt(regression_->precision.compute_squared_width(actions[arm]));
    }
    return argmax(scores_, ties_, rng);
  }

  [[gnu::cold]] std::optional<Decision> decide(const ActionList& actions, double tolerance,
                                               PolicyRng& rng) override {
    choose(0, actions, rng);
    Vector estimates(scores_.size());
    actions.compute_scores(regression_->estimate, estimates);
    return decide_by_index(scores_, estimates, tolerance);
  }

  void learn(const ActionList& actions, int arm, double reward) override {
    regression_->learn(actions, arm, reward);
    if (tracked_widths_) tracked_widths_->apply_update(actions, *regression_, arm, reward);
  }

  void choose_in_region(Region& region, PolicyRng& rng, std::span<double> action) override {
    if (vertices_) {
      vertex_index_ = choose(0, *vertices_, rng);
      std::ranges::copy((*vertices_)[vertex_index_], action.begin());
    } else {
      farthest_point_solver_.find_farthest_point(regression_->precision, regression_->estimate,
                                                 radius_.compute_radius(regression_->precision),
                                                 ties_, rng, weights_);
      region.find_maximiser(weights_, ties_, rng, action);
    }
  }

  void learn_from_action(VectorView action, double reward) override {
    if (!vertices_) return regression_->add_observation(action, reward);
    // A delayed reward may belong to an earlier vertex than `vertex_index_`.
    while (!std::ranges::equal((*vertices_)[vertex_index_], action))
      vertex_index_ = (vertex_index_ + 1) % vertices_->size();
    learn(*vertices_, vertex_index_, reward);
  }

  void describe(const RoundSnapshot& snapshot, Json& frame) const override {
    write_frame(snapshot,
                {.rule = SelectionRule::optimism,
                 .regression = *regression_,
                 .width_scale = radius_.compute_radius(regression_->precision),
                 .deviation = deviation_,
                 .scores = scores_},
                frame);
  }

  std::unique_ptr<Learner> clone() const override { return std::make_unique<UcbLearner>(*this); }

 private:
  ConfidenceRadius radius_;
  std::shared_ptr<const ActionList> vertices_;
  int vertex_index_ = 0;
  FarthestPointSolver farthest_point_solver_;
  std::optional<TrackedWidths> tracked_widths_;
};

}  // namespace

std::unique_ptr<Learner> make_ucb_learner(const Problem& problem, PosteriorModel model,
                                          ConfidenceRadius radius,
                                          std::shared_ptr<const ActionList> vertices) {
  return std::make_unique<UcbLearner>(problem, std::move(model), radius, std::move(vertices));
}

}  // namespace regretlab::linear
