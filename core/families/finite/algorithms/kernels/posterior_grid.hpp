#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/numeric/distributions/densities.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab::finite {

// For independent Beta or Gaussian posteriors, computes each arm's expected regret, and the
// variance of its posterior mean conditional on which arm is best. The integrals are sums over one
// grid, whose spacing at each point follows the narrowest posterior with non-negligible density
// there. They are accurate to about 1%.
template <class Distribution>
class PosteriorGrid {
 public:
  explicit PosteriorGrid(int arm_count)
      : arms_(arm_count), regrets_(arm_count), variances_(arm_count) {}

  const Vector& regrets() const { return regrets_; }
  const Vector& variances() const { return variances_; }

  // The grid is reused until some posterior has narrowed or moved.
  void set_posterior(int arm_index, Distribution distribution) {
    Arm& arm = arms_[arm_index];
    arm.distribution = distribution;
    const Density density(distribution);
    const double scale = density.scale(Point(density.mode()));
    is_stale_ =
        is_stale_ || scale < 0.7 * arm.scale || std::abs(density.mode() - arm.mode) > arm.scale;
    if (!is_stale_) tabulate_arm(arm_index, density);
  }

  // Computes J(b, a) = E[(mean of a - its expectation) 1(b is best)], and the probabilities that b
  // is best.
  void compute_integrals() {
    if (std::exchange(is_stale_, false)) build_grid();
    const auto arm_count = static_cast<int>(arms_.size());
    std::ranges::fill(cdf_product_, 1);
    for (int arm = 0; arm < arm_count; ++arm) {
      const VectorView cdf = cdfs_.column(arm);
      for (std::size_t index = 0; index < cdf.size(); ++index) cdf_product_[index] *= cdf[index];
    }
    for (int arm = 0; arm < arm_count; ++arm) {
      const VectorView hazards = hazards_.column(arm);
      const auto best_masses = best_masses_.column(arm);
      for (std::size_t index = 0; index < best_masses.size(); ++index)
        best_masses[index] = cdf_product_[index] * hazards[index];
      arms_[arm].best_probability = dot(cdf_product_, hazards);
      arms_[arm].best_partial_mean = dot(best_masses, upper_values_);
    }
    multiply_transposed(best_masses_, shortfalls_, joint_moments_);
    const auto leader = std::ranges::max_element(arms_, {}, &Arm::best_probability) - arms_.begin();
    for (int arm = 0; arm < arm_count; ++arm) {
      // Equal posteriors must tie, whichever of them is the leader.
      const auto first_equal_arm =
          std::ranges::find(arms_, arms_[arm].distribution, &Arm::distribution) - arms_.begin();
      if (first_equal_arm < arm) {
        regrets_[arm] = regrets_[first_equal_arm];
        variances_[arm] = variances_[first_equal_arm];
        continue;
      }
      joint_moments_(arm, arm) =
          arms_[arm].best_partial_mean - arms_[arm].best_probability * arms_[arm].mean;
      // The terms sum to 0, and the leader's is the least precise, so it is derived from the
      // others.
      double non_leader_sum = 0;
      regrets_[arm] = variances_[arm] = 0;
      for (int best_index = 0; best_index < arm_count; ++best_index) {
        const Arm& best_arm = arms_[best_index];
        if (best_index != arm)
          regrets_[arm] += std::max(0.0, best_arm.best_partial_mean -
                                             best_arm.best_probability * arms_[arm].mean -
                                             joint_moments_(best_index, arm));
        if (best_index == leader || !(best_arm.best_probability > 0)) continue;
        non_leader_sum += joint_moments_(best_index, arm);
        variances_[arm] += joint_moments_(best_index, arm) * joint_moments_(best_index, arm) /
                           best_arm.best_probability;
      }
      variances_[arm] += non_leader_sum * non_leader_sum / arms_[leader].best_probability;
    }
  }

 private:
  static constexpr bool is_beta = std::is_same_v<Distribution, Beta>;
  using Density = std::conditional_t<is_beta, LogOddsDensity, GaussianDensity>;
  using Point = Density::Point;

  static constexpr double negligible_drop = 26;
  static constexpr double relative_step = 0.5;

  struct Arm {
    Distribution distribution{};
    double mode = 0, scale = 0;  // When the grid was built.
    double mean = 0;             // Relative to origin_, like all values.
    double best_probability = 0, best_partial_mean = 0;
  };

  double get_value(const Point& point) const {
    if constexpr (is_beta) {
      return point.x - origin_;
    } else {
      return point - origin_;
    }
  }

  void build_grid() {
    std::vector<Density> densities;
    Vector lows, highs;
    for (Arm& arm : arms_) {
      const Density& density = densities.emplace_back(arm.distribution);
      arm.mode = density.mode();
      arm.scale = density.scale(Point(arm.mode));
      for (const double side : {-1, 1}) {
        double z = arm.mode;
        for (double step = arm.scale; density.compute_log_density_drop(Point(z)) < negligible_drop;
             step *= 1.3)
          z += side * step;
        (side < 0 ? lows : highs).push_back(z);
      }
    }
    const double max_low = std::ranges::max(lows);
    origin_ = is_beta ? 0 : max_low;
    grid_ = {std::ranges::min(lows)};
    for (const double grid_end = std::ranges::max(highs); grid_.back() < grid_end;) {
      const double z = grid_.back();
      // A step may at most double, and must not skip the start of a narrower distribution.
      double step = grid_.size() > 1 ? 2 * (z - grid_[grid_.size() - 2]) : grid_end - z;
      for (std::size_t arm = 0; arm < densities.size(); ++arm) {
        if (z < highs[arm])
          step = std::min(step, std::max((lows[arm] - z) / 2,
                                         relative_step * std::max(densities[arm].scale(Point(z)),
                                                                  arms_[arm].scale)));
      }
      grid_.push_back(std::nextafter(z + step, grid_end + 1));
    }
    points_.clear();
    for (const double z : grid_) points_.emplace_back(z);
    first_upper_index_ = static_cast<int>(std::ranges::lower_bound(grid_, max_low) - grid_.begin());
    upper_values_.clear();
    for (const Point& point : std::span(points_).subspan(first_upper_index_))
      upper_values_.push_back(get_value(point));
    cdf_product_.resize(upper_values_.size());
    const auto arm_count = static_cast<int>(arms_.size());
    cdfs_ = hazards_ = shortfalls_ = best_masses_ =
        Matrix(static_cast<int>(upper_values_.size()), arm_count);
    joint_moments_ = Matrix(arm_count, arm_count);
    for (int arm = 0; arm < arm_count; ++arm) tabulate_arm(arm, densities[arm]);
  }

  // The cdf at a point includes half of its mass, minus 1/24 of the difference between its
  // neighbours' masses.
  void tabulate_arm(int arm, const Density& density) {
    const auto last_index = static_cast<int>(grid_.size()) - 1;
    masses_.resize(grid_.size());
    double total_mass = 0;
    double moment = 0;
    for (int index = 0; index <= last_index; ++index) {
      const double log_density_drop = density.compute_log_density_drop(points_[index]);
      const double width = grid_[std::min(index + 1, last_index)] - grid_[std::max(index - 1, 0)];
      total_mass += masses_[index] =
          log_density_drop > 2 * negligible_drop ? 0 : width * std::exp(-log_density_drop);
      moment += masses_[index] * get_value(points_[index]);
    }
    const double mean = arms_[arm].mean = moment / total_mass;
    const auto compute_excess = [&](int index) {
      return masses_[index] * (get_value(points_[index]) - mean);
    };
    double cumulative_mass = 0;
    double shortfall = 0;
    for (int index = 0; index <= last_index; ++index) {
      if (index >= first_upper_index_) {
        const int next_index = std::min(index + 1, last_index);
        const int previous_index = std::max(index - 1, 0);
        const double mass_difference =
            std::min(masses_[next_index] - masses_[previous_index], 6 * masses_[index]);
        const double cdf = std::max(cumulative_mass + masses_[index] / 2 - mass_difference / 24,
                                    1e-200 * total_mass);
        const double excess_difference =
            mass_difference == 6 * masses_[index]
                ? 6 * compute_excess(index)
                : compute_excess(next_index) - compute_excess(previous_index);
        cdfs_(index - first_upper_index_, arm) = cdf / total_mass;
        hazards_(index - first_upper_index_, arm) = masses_[index] / cdf;
        shortfalls_(index - first_upper_index_, arm) =
            (shortfall + compute_excess(index) / 2 - excess_difference / 24) / cdf;
      }
      cumulative_mass += masses_[index];
      shortfall += compute_excess(index);
    }
  }

  std::vector<Arm> arms_;
  bool is_stale_ = true;
  double origin_ = 0;
  Vector grid_;
  std::vector<Point> points_;
  Vector masses_;
  // The best mean lies at a grid index of at least first_upper_index_. The following members have
  // one row for each such point.
  int first_upper_index_ = 0;
  Vector upper_values_, cdf_product_;
  Matrix cdfs_, hazards_, shortfalls_, best_masses_;
  Matrix joint_moments_;
  Vector regrets_, variances_;
};

}  // namespace regretlab::finite
