#include "core/families/linear/algorithms/thompson_sampling.hpp"

#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "core/families/linear/algorithms/regression_learner.hpp"
#include "core/families/linear/frame.hpp"

namespace regretlab::linear {
namespace {

class ThompsonLearner final : public RegressionLearner {
 public:
  ThompsonLearner(const Problem& problem, PosteriorModel model, ConfidenceRadius radius,
                  bool is_inflated)
      : RegressionLearner(problem.actions.size(), std::move(model)),
        radius_(radius),
        is_inflated_(is_inflated),
        normals_(8 * problem.dimension) {}

  int choose(double /*round*/, const ActionList& actions, PolicyRng& rng) override {
    return select_best_arm(draw_theta(rng), actions, rng);
  }

  [[gnu::cold]] std::optional<Decision> decide(const ActionList& actions, double /*tolerance*/,
                                               PolicyRng& rng) override {
    Decision decision;
    for (int sample_index = 0; sample_index < Decision::sample_size; ++sample_index) {
      actions.compute_scores(draw_theta(rng), scores_);
      if (!decision.add_sample(scores_)) return std::nullopt;
    }
    return decision;
  }

  void choose_in_region(Region& region, PolicyRng& rng, std::span<double> action) override {
    region.find_maximiser(draw_theta(rng), ties_, rng, action);
  }

  void describe(const RoundSnapshot& snapshot, Json& frame) const override {
    const double width_scale = radius_.compute_radius(regression_->precision);
    write_frame(snapshot,
                {.rule = SelectionRule::sampling,
                 .regression = *regression_,
                 .width_scale = width_scale,
                 .deviation = width_scale,
                 .scores = scores_,
                 .sampled_theta = weights_,
                 .inflated = is_inflated_},
                frame);
  }

  std::unique_ptr<Learner> clone() const override {
    return std::make_unique<ThompsonLearner>(*this);
  }

 private:
  [[gnu::always_inline]] VectorView draw_theta(PolicyRng& rng) {
    const std::size_t dimension = weights_.size();
    if (unused_normal_count_ < dimension) {
      rng.lanes.fill_normals(normals_);
      unused_normal_count_ = normals_.size();
    }
    unused_normal_count_ -= dimension;
    regression_->precision.draw_gaussian(regression_->estimate,
                                         radius_.compute_radius(regression_->precision),
                                         &normals_[unused_normal_count_], weights_);
    return weights_;
  }

  ConfidenceRadius radius_;
  bool is_inflated_;
  // Standard normal variates, generated for eight rounds at once to keep their latency off each
  // round's critical path.
  Vector normals_;
  std::size_t unused_normal_count_ = 0;
};

}  // namespace

std::unique_ptr<Learner> make_thompson_learner(const Problem& problem, PosteriorModel model,
                                               ConfidenceRadius radius, bool is_inflated) {
  return std::make_unique<ThompsonLearner>(problem, std::move(model), radius, is_inflated);
}

}  // namespace regretlab::linear
