#include "core/bandit/learners/exp2_weights.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace regretlab {
namespace {

std::shared_ptr<const OptimalDesign> solve_design(VectorView points, int dimension) {
  const auto design =
      std::make_shared<OptimalDesign>(dimension, static_cast<int>(points.size()) / dimension);
  design->optimise_weights(points);
  design->reduce_to_span();
  return design;
}

}  // namespace

Exp2Weights::Exp2Weights(VectorView points, int dimension, double eta, int max_pending_count)
    : design_(solve_design(points, dimension)),
      eta_(eta),
      gamma_(std::min(1.0, eta * design_->compute_max_width())),
      estimate_(design_->get_whitened_points().rows()),
      total_scores_(design_->weights().size()),
      probabilities_(total_scores_),
      softmax_(static_cast<int>(total_scores_.size())),
      gram_factor_(design_->get_whitened_points().rows(), 1),
      pending_directions_(design_->get_whitened_points().rows(), max_pending_count) {}

double Exp2Weights::compute_tuned_rate(VectorView points, int dimension, double horizon) {
  const int point_count = static_cast<int>(points.size()) / dimension;
  OptimalDesign design(dimension, point_count);
  design.compute_basis(points);
  return std::sqrt(std::log(point_count) / (3 * std::max(design.rank(), 1) * horizon));
}

// In whitened coordinates, the design's part of Q is gamma I.
void Exp2Weights::update_probabilities() {
  const Matrix& points = design_->get_whitened_points();
  multiply_transposed(points, estimate_, total_scores_);
  softmax_.set_scores(total_scores_, eta_);
  gram_factor_.reset(std::max(gamma_, 1e-12));
  for (int a = 0; a < points.cols(); ++a) {
    const double weight = (1 - gamma_) * softmax_.probabilities()[a];
    probabilities_[a] = weight + gamma_ * design_->weights()[a];
    if (weight > 1e-20) gram_factor_.add_outer_product(points.column(a), weight);
  }
}

int Exp2Weights::draw_point(Rng& rng) {
  if (std::exchange(is_stale_, false)) update_probabilities();
  const int point_index = draw_weighted_index(probabilities_, 1, rng);
  gram_factor_.solve_system(design_->get_whitened_points().column(point_index),
                            get_pending_column(draw_count_++));
  return point_index;
}

void Exp2Weights::learn(double reward) {
  add_scaled(estimate_, reward, get_pending_column(reward_count_++));
  is_stale_ = true;
}

}  // namespace regretlab
