// Constrained fits that implement the Lipschitz oracle.
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

#include "core/families/structured/environments/lipschitz.hpp"
#include "core/numeric/optimisation/root.hpp"
#include "core/numeric/simd/lanes.hpp"

namespace regretlab::structured {
namespace {

// Returns Newton's `proposed_tilt` if it is in (low, high), and otherwise the midpoint. While
// `high` is infinite, the tilt at most doubles; from iteration 8 it always doubles.
double choose_next_tilt(double proposed_tilt, double low, double high, int iteration) {
  if (std::isinf(high))
    return iteration < 8 && proposed_tilt > low ? std::min(proposed_tilt, 2 * low) : 2 * low;
  return proposed_tilt > low && proposed_tilt < high ? proposed_tilt : (low + high) / 2;
}

}  // namespace

[[gnu::always_inline]] inline void LipschitzStructure::add_arm_slope(Slope& sum,
                                                                     const ArmTerm& term,
                                                                     double z) const {
  const double residual = z - term.mean;
  const double precision =
      1 / (reward_family_.is_gaussian() ? reward_family_.variance : z * (1 - z));
  const double weighted_precision = term.weight * precision;
  sum.value += term.tilt + weighted_precision * residual;
  sum.derivative += reward_family_.is_gaussian()
                        ? weighted_precision
                        : weighted_precision * precision * (residual * residual + term.variance);
}

[[gnu::always_inline]] inline void LipschitzStructure::add_side_slope(Slope& sum,
                                                                      const SideRoots& side, int k,
                                                                      double z) const {
  const int direction = side.direction;
  const ArmTerm* term = &terms_[k];
  const ArmTerm* const last_term = direction < 0 ? &terms_.front() : &terms_.back();
  // Arms below their root can only lower the slope, and arms above it can only raise it. The sum is
  // clamped accordingly, since rounding near a discontinuity could violate that. SIMD min and max
  // avoid branches.
  Doubles min_slope(std::numeric_limits<double>::lowest());
  Doubles max_slope(std::numeric_limits<double>::max());
  for (const double* root = &side.roots[k]; term != last_term;) {
    // The next arm is constrained only if its own root is more than `step` from z.
    const double step = direction < 0 ? term->max_step : term[1].max_step;
    term += direction;
    root += direction;
    if (z + step < *root) {
      z += step;
      max_slope = xsimd::min(max_slope, xsimd::max(min_slope, Doubles(sum.value)));
    } else if (z - step > *root) {
      z -= step;
      min_slope = xsimd::max(min_slope, xsimd::min(max_slope, Doubles(sum.value)));
    } else {
      break;
    }
    add_arm_slope(sum, *term, z);
  }
  sum.value = xsimd::clip(Doubles(sum.value), min_slope, max_slope).first();
}

[[gnu::always_inline]] inline LipschitzStructure::Slope LipschitzStructure::compute_slope(
    std::initializer_list<PinnedArm> pinned_arms, double z) const {
  Slope sum;
  for (const auto& [arm, sides] : pinned_arms) {
    add_arm_slope(sum, terms_[arm], z);
    for (const SideRoots* side : sides) {
      if (side != nullptr) add_side_slope(sum, *side, arm, z);
    }
  }
  return sum;
}

std::optional<double> LipschitzStructure::find_point_near_kink(const SideRoots& side, int k,
                                                               double low, double high) const {
  const double margin = tolerance_ / 4;
  double shift = 0;
  for (int next_arm = k + side.direction; next_arm >= 0 && next_arm < arm_count_;
       next_arm += side.direction) {
    const double step = get_max_difference(next_arm, next_arm - side.direction);
    const double shifted_root = side.roots[next_arm] - shift;
    for (const double z : {shifted_root - step - margin, shifted_root - step + margin,
                           shifted_root + step + margin, shifted_root + step - margin}) {
      if (z > low && z < high) return z;
    }
    const double offset = shifted_root - (low + high) / 2;
    if (std::abs(offset) <= step) break;
    shift += std::copysign(step, offset);
  }
  return std::nullopt;
}

[[gnu::noinline]] double LipschitzStructure::choose_next_probe(
    std::initializer_list<PinnedArm> pinned_arms, double low, double high) const {
  for (const auto& [arm, sides] : pinned_arms) {
    for (const SideRoots* side : sides) {
      if (side == nullptr) continue;
      if (const auto z = find_point_near_kink(*side, arm, low, high)) return *z;
    }
  }
  return (low + high) / 2;
}

// Newton's method, which is exact on each linear piece of a Gaussian slope. A Bernoulli slope is
// discontinuous where an arm leaves 0 or 1, and the root is often there. So when a step fails, it
// tries the end of the bracket once, then a point next to each kink, and only then the midpoint.
[[gnu::always_inline]] inline double LipschitzStructure::find_slope_root(
    std::initializer_list<PinnedArm> pinned_arms, double initial_guess, double low,
    double high) const {
  const double negligible_gain =
      reward_family_.is_bounded() ? 1e-15 * terms_[pinned_arms.begin()->arm].weight : 0;
  const double initial_low = low;
  const double initial_high = high;
  double z = std::clamp(initial_guess, low, high);
  double previous_step_size = high - low;
  bool has_tried_endpoint = false;
  for (int iteration = 0; iteration < 200; ++iteration) {
    const Slope sum = compute_slope(pinned_arms, z);
    (sum.value < 0 ? low : high) = z;
    const double next_z = z - sum.value / sum.derivative;
    const double step_size = std::abs(next_z - z);
    if (step_size <= tolerance_ || high - low <= tolerance_) break;
    if (next_z > low && next_z < high && step_size < 1.5 * previous_step_size) {
      // The error is about the square of the step size. Near a pole the step is also short, but the
      // cost reduction is not small, so the test uses the cost reduction.
      if (std::abs(sum.value) * step_size < negligible_gain) return next_z;
      z = next_z;
      previous_step_size = step_size;
      continue;
    }
    previous_step_size = high - low;
    if (((next_z <= low && low == initial_low) || (next_z >= high && high == initial_high)) &&
        !std::exchange(has_tried_endpoint, true)) {
      z = std::clamp(next_z, low, high);
      continue;
    }
    z = choose_next_probe(pinned_arms, low, high);
  }
  return z;
}

// If arm k has no tilt, its root lies between its mean and the nearest point at which the previous
// arm is unconstrained.
void LipschitzStructure::update_root(SideRoots& side, int k,
                                     std::optional<double> initial_guess) const {
  double low = min_mean_;
  double high = max_mean_;
  if (terms_[k].tilt == 0) {
    const double mean = std::clamp(terms_[k].mean, min_mean_, max_mean_);
    const int previous_arm = k + side.direction;
    double boundary = mean;
    if (previous_arm >= 0 && previous_arm < arm_count_) {
      const double step = get_max_difference(k, previous_arm);
      boundary = std::clamp(mean, side.roots[previous_arm] - step, side.roots[previous_arm] + step);
    }
    side.roots[k] = mean;
    if (boundary == mean) return;
    // Shift just inside the region where the previous arm is constrained.
    boundary += std::copysign(tolerance_ / 4, mean - boundary);
    std::tie(low, high) = std::minmax(mean, boundary);
    initial_guess = initial_guess.value_or(boundary);
  }
  side.roots[k] = find_slope_root({{k, {&side}}}, initial_guess.value_or(low), low, high);
}

void LipschitzStructure::update_roots(SideRoots& side) const {
  side.roots.resize(arm_count_);
  for (int k = side.direction < 0 ? 0 : arm_count_ - 1; k >= 0 && k < arm_count_;
       k -= side.direction)
    update_root(side, k, std::nullopt);
}

void LipschitzStructure::propagate_means(const SideRoots& side, int k, Vector& fitted_means) const {
  double z = fitted_means[k];
  for (int next_arm = k + side.direction; next_arm >= 0 && next_arm < arm_count_;
       next_arm += side.direction) {
    const double step = get_max_difference(next_arm, next_arm - side.direction);
    fitted_means[next_arm] = z = std::clamp(side.roots[next_arm], z - step, z + step);
  }
}

void LipschitzStructure::fit_projection(WeightedSample sample, Vector& fitted_means) {
  min_mean_ = std::ranges::min(sample.means);
  max_mean_ = std::ranges::max(sample.means);
  if (reward_family_.is_bounded()) {
    min_mean_ = std::clamp(min_mean_, 1e-10, 1 - 1e-10);
    max_mean_ = std::clamp(max_mean_, 1e-10, 1 - 1e-10);
  }
  tolerance_ = 1e-14 * std::max({max_mean_ - min_mean_, std::abs(min_mean_), std::abs(max_mean_)});
  for (int k = 0; k < arm_count_; ++k) {
    const double mean = sample.means[k];
    terms_[k] = {.mean = mean,
                 .weight = sample.weights[k],
                 .variance = mean * (1 - mean),
                 .max_step = k > 0 ? get_max_difference(k, k - 1) : 0};
  }
  update_roots(left_);
  fitted_means = left_.roots;
  propagate_means(left_, arm_count_ - 1, fitted_means);
}

// The tilt affects only the roots from `arm` to `challenger`. The previous roots, possibly computed
// for a nearer challenger, are the initial guesses.
void LipschitzStructure::fit_tilted(int arm, int challenger, double tilt, Vector& fitted_means) {
  SideRoots& near_side = challenger > arm ? tilted_left_ : tilted_right_;
  const SideRoots& far_side = challenger > arm ? right_ : left_;
  terms_[arm].tilt = tilt;
  terms_[challenger].tilt = -tilt;
  // Each root is likely to shift by as much as the previous arm's root.
  double shift = 0;
  for (int k = arm; k != challenger; k += far_side.direction) {
    const double previous_root = near_side.roots[k];
    update_root(near_side, k, previous_root + shift);
    shift = near_side.roots[k] - previous_root;
  }
  fitted_means[challenger] = near_side.roots[challenger] =
      find_slope_root({{challenger, {&near_side, &far_side}}}, near_side.roots[challenger] + shift,
                      min_mean_, max_mean_);
  terms_[arm].tilt = terms_[challenger].tilt = 0;
  propagate_means(near_side, challenger, fitted_means);
  propagate_means(far_side, challenger, fitted_means);
}

double LipschitzStructure::compute_excess_cost(WeightedSample sample,
                                               const Vector& fitted_means) const {
  double sum = 0;
  for (int k = 0; k < arm_count_; ++k) {
    if (std::abs(fitted_means[k] - projection_[k]) > 1e-13 * (max_mean_ - min_mean_))
      sum +=
          sample.weights[k] * reward_family_.compute_divergence(sample.means[k], fitted_means[k]) -
          projection_costs_[k];
  }
  return sum;
}

// Relative to the projection, each arm's cost rises by at least weight * shift^2 / 2, times the
// minimum curvature of the divergence over the shift. Moving `arm` to z also shifts every arm that
// would violate the Lipschitz condition.
double LipschitzStructure::bound_excess_cost(WeightedSample sample, int arm, double z) const {
  const double sign = z > projection_[arm] ? 1 : -1;
  double sum = 0;
  for (const int direction : {-1, 1}) {
    for (int k = direction > 0 ? arm + 1 : arm; k >= 0 && k < arm_count_; k += direction) {
      const double shift = sign * (z - projection_[k]) - get_max_difference(k, arm);
      if (shift <= 0) break;
      const double low = std::min(projection_[k], projection_[k] + sign * shift);
      const double high = low + shift;
      const double mean = sample.means[k];
      const double curvature = reward_family_.is_gaussian()
                                   ? 1 / reward_family_.variance
                                   : mean / (high * high) + (1 - mean) / ((1 - low) * (1 - low));
      sum += sample.weights[k] * curvature * shift * shift;
    }
  }
  return sum / 2;
}

// One of the two arms must move at least to their midpoint. The cost is also at least that of
// pooling only those two arms.
bool LipschitzStructure::exceeds_cost_limit(WeightedSample sample, int arm, int challenger,
                                            double cost_limit) const {
  const double midpoint = (projection_[arm] + projection_[challenger]) / 2;
  const double excess_limit = cost_limit * (1 + 1e-9) - total_projection_cost_;
  if (bound_excess_cost(sample, challenger, midpoint) > excess_limit &&
      bound_excess_cost(sample, arm, midpoint) > excess_limit)
    return true;
  const double pooled_mean = sample.compute_pooled_mean(arm, challenger);
  return sample.weights[arm] * reward_family_.compute_divergence(sample.means[arm], pooled_mean) +
             sample.weights[challenger] *
                 reward_family_.compute_divergence(sample.means[challenger], pooled_mean) >
         cost_limit;
}

// Lowers `arm` to z with `challenger` unconstrained, and raises `challenger` to z with `arm`
// unconstrained. The cost is submodular, so doing both costs at least the sum, with equality if
// some arm between them moves in neither fit.
bool LipschitzStructure::fit_equal_means(WeightedSample sample, int arm, int challenger,
                                         double cost_limit) {
  if (std::isfinite(cost_limit) && exceeds_cost_limit(sample, arm, challenger, cost_limit))
    return false;
  const double midpoint = (projection_[arm] + projection_[challenger]) / 2;
  const double excess_limit = cost_limit * (1 + 1e-9) - total_projection_cost_;
  const PinnedArm pinned_challenger{challenger, {&left_, &right_}};
  const auto pin_arm = [&](int k, double z, Vector& fitted_means) {
    fitted_means[k] = z;
    propagate_means(left_, k, fitted_means);
    propagate_means(right_, k, fitted_means);
  };
  const double z = find_slope_root({{arm, {&left_, &right_}}, pinned_challenger}, midpoint,
                                   projection_[challenger], projection_[arm]);
  pin_arm(arm, z, lambda_);
  pin_arm(challenger, z, second_fit_);
  if (std::isfinite(cost_limit) &&
      compute_excess_cost(sample, lambda_) + compute_excess_cost(sample, second_fit_) >
          excess_limit)
    return false;

  const int direction = challenger > arm ? 1 : -1;
  for (int k = arm + direction; k != challenger; k += direction) {
    if (std::abs(second_fit_[k] - lambda_[k]) > 1e-13 * (max_mean_ - min_mean_)) continue;
    for (; k >= 0 && k < arm_count_; k += direction) lambda_[k] = second_fit_[k];
    return true;
  }
  return tilt_until_equal(sample, arm, challenger, cost_limit,
                          compute_slope({pinned_challenger}, z).value);
}

double LipschitzStructure::compute_tilt_sensitivity(const Vector& fitted_means, int arm,
                                                    int other_arm) const {
  Slope sum;
  add_arm_slope(sum, terms_[arm], fitted_means[arm]);
  for (const int direction : {-1, 1}) {
    for (int k = arm + direction; k >= 0 && k < arm_count_; k += direction) {
      if (std::abs(fitted_means[k] - fitted_means[k - direction]) <
          get_max_difference(k, k - direction) * (1 - 1e-9))
        break;
      if (k == other_arm) return 0;
      add_arm_slope(sum, terms_[k], fitted_means[k]);
    }
  }
  return 1 / sum.derivative;
}

bool LipschitzStructure::tilt_until_equal(WeightedSample sample, int arm, int challenger,
                                          double cost_limit, double initial_guess) {
  const double gap = projection_[arm] - projection_[challenger];
  // One end of the bracket around the root: its tilt, the challenger's mean minus the arm's, and
  // its fit.
  struct BracketEnd {
    double tilt;
    double difference;
    Vector& fitted_means;
  };
  BracketEnd low{0, -gap, lambda_ = projection_};
  BracketEnd high{std::numeric_limits<double>::infinity(), -gap, second_fit_ = projection_};
  const auto compute_difference = [&](double tilt) {
    if (tilt <= low.tilt) return low.difference;
    if (tilt >= high.tilt) return high.difference;
    fit_tilted(arm, challenger, tilt, trial_fit_);
    double difference = trial_fit_[challenger] - trial_fit_[arm];
    // Treat a difference within rounding error as 0, so that the search terminates.
    if (std::abs(difference) < 1e-11 * gap + 1e-14 * std::abs(trial_fit_[arm])) difference = 0;
    BracketEnd& bracket_end = difference < 0 ? low : high;
    bracket_end.tilt = tilt;
    bracket_end.fitted_means = trial_fit_;
    return bracket_end.difference = difference;
  };
  // The root is at least about the tilt that would pool the two arms in isolation.
  const double weight = 1 / (1 / sample.weights[arm] + 1 / sample.weights[challenger]);
  double tilt = std::max(initial_guess, weight * gap / reward_family_.variance);
  // Newton's method, while it makes progress. The difference is constant where the two arms move
  // together.
  for (int iteration = 0;
       iteration < 200 && (high.difference < 0 || (high.difference > 0 && iteration < 10));
       ++iteration) {
    const double difference = compute_difference(tilt);
    // By duality, the minimum tilted cost is a lower bound.
    if (std::isfinite(cost_limit) &&
        total_projection_cost_ + compute_excess_cost(sample, trial_fit_) - tilt * difference >
            cost_limit * (1 + 1e-9))
      return false;
    const double total_sensitivity = compute_tilt_sensitivity(trial_fit_, arm, challenger) +
                                     compute_tilt_sensitivity(trial_fit_, challenger, arm);
    tilt = choose_next_tilt(tilt - difference / total_sensitivity, low.tilt, high.tilt, iteration);
    if (tilt <= low.tilt || tilt >= high.tilt) break;
  }
  if (high.difference > 0) bracket_root(std::cref(compute_difference), low.tilt, high.tilt);

  const double interpolation_weight =
      high.difference > low.difference
          ? std::clamp(low.difference / (low.difference - high.difference), 0.0, 1.0)
          : 0;
  for (int k = 0; k < arm_count_; ++k)
    lambda_[k] += interpolation_weight * (high.fitted_means[k] - lambda_[k]);
  return true;
}

}  // namespace regretlab::structured
