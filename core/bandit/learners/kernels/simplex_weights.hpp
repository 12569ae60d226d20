#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "core/bandit/learners/exponential_weights.hpp"
#include "core/bandit/model/ftrl_state.hpp"
#include "core/numeric/random/softmax_sampler.hpp"
#include "core/numeric/simd/lanes.hpp"

namespace regretlab::bandit {

inline double evaluate_potential(Potential potential, std::span<const double> probabilities) {
  double sum = 0;
  for (const double p : probabilities) {
    if (potential == Potential::negentropy) sum += p * std::log(p) - p;
    if (potential == Potential::tsallis) sum -= 2 * std::sqrt(p);
    if (potential == Potential::log_barrier) sum -= std::log(p);
    if (potential == Potential::quadratic) sum += p * p / 2;
  }
  return sum;
}

// Each of these classes finds the probabilities that minimise eta <P, L> + F(P) over the simplex,
// in terms of x = eta (L - min L). They have
//
//   void reset(losses, eta);            call after any change to `losses`
//   void update_arm(losses, eta, arm);  as reset(), if only the loss of `arm` may have increased
//   bool refine(losses, eta);           runs one solver iteration; true if it has converged
//   double get_probability(arm);
//   pair<int, double> draw(rng);        samples an arm, and returns it with its probability
//
// Negentropy's class is ExponentialWeights, in exponential_weights.hpp.

// (x + nu)^-Power: 2 for the Tsallis potential, and 1 for the log-barrier.
template <int Power>
class PowerWeights {
 public:
  explicit PowerWeights(int arm_count) : weights_(arm_count) {}

  void reset(const std::vector<double>& losses, double /*eta*/) {
    min_loss_ = find_minimum(losses);
  }
  void update_arm(const std::vector<double>& losses, double eta, int /*arm*/) {
    reset(losses, eta);
  }

  // One Newton step from the previous nu. If |step| < nu/5, Chebyshev's correction makes
  // convergence cubic, so that a step within `step_tolerance` leaves an error of about 1e-9.
  // Otherwise the step solves total^(-1/Power) = 1, which is concave and nearly linear.
  bool refine(const std::vector<double>& losses, double eta) {
    const double* const loss_data = losses.data();
    double* const weight_data = weights_.data();
    const auto last_arm = static_cast<int>(weights_.size()) - 1;
    const double min_loss = min_loss_;
    const double nu = nu_;
    PowerSums sums;
    for (int arm = 0; arm < last_arm; arm += 2) {
      const Doubles x = eta * (Doubles::load_unaligned(loss_data + arm) - min_loss);
      sums.add(1.0 / (x + nu)).store_unaligned(weight_data + arm);
    }
    if (last_arm % 2 == 0)
      weight_data[last_arm] =
          sums.add(Doubles(1 / (eta * (loss_data[last_arm] - min_loss) + nu), 0.0)).first();
    const double total = total_ = xsimd::reduce_add(sums.total);
    const double inverse_slope = 1 / xsimd::reduce_add(sums.slope);
    double step = (total - 1) * inverse_slope / Power;
    if (std::abs(step) < nu / 5) [[likely]] {
      step *= 1 + step * inverse_slope * xsimd::reduce_add(sums.curvature) * ((Power + 1) / 2.0);
    } else {
      step =
          std::max(1 - nu, total * ((Power == 2 ? std::sqrt(total) : total) - 1) * inverse_slope);
    }
    step_ = step;
    nu_ = nu + step;
    return std::abs(step) < step_tolerance * nu;
  }

  double get_probability(int arm) const {
    return weights_[arm] / compute_step_divisor(weights_[arm]);
  }

  // The weights do not include the last step in nu; rejection sampling corrects for that.
  std::pair<int, double> draw(Rng& rng) const {
    for (;;) {
      const int arm = draw_weighted_index(weights_, total_, rng);
      const double divisor = compute_step_divisor(weights_[arm]);
      if (rng.uniform() * divisor < 1 - Power * step_tolerance)
        return {arm, weights_[arm] / divisor};
    }
  }

 private:
  static constexpr double step_tolerance = 5e-4;

  // The sums of (x + nu)^-p for p = Power, Power + 1 and Power + 2.
  struct PowerSums {
    Doubles total{0.0};
    Doubles slope{0.0};
    Doubles curvature{0.0};

    // Accumulates the powers of `root` = 1/(x + nu), and returns the weight root^Power.
    [[gnu::always_inline]] Doubles add(Doubles root) {
      const Doubles weight = Power == 2 ? root * root : root;
      total += weight;
      slope += weight * root;
      curvature += weight * (root * root);
      return weight;
    }
  };

  double compute_step_divisor(double weight) const {
    const double ratio = 1 + step_ * (Power == 2 ? std::sqrt(weight) : weight);
    return Power == 2 ? ratio * ratio : ratio;
  }

  std::vector<double> weights_;
  double total_ = 0;
  double min_loss_ = 0;
  double nu_ = 1;
  double step_ = 0;
};

// The quadratic potential: weights max(0, nu - x). The rate is fixed.
class ProjectedWeights {
 public:
  explicit ProjectedWeights(int arm_count) : weights_(arm_count, 1), total_(arm_count) {}

  // Michelot's method: decrease nu until the set of arms with positive weight stops changing.
  [[gnu::noinline]] void reset(const std::vector<double>& losses, double eta) {
    const double min_loss = find_minimum(losses);
    double nu = 1;
    for (int previous_support_size = -1;;) {
      int support_size = 0;
      double total = 0;
      for (std::size_t arm = 0; arm < weights_.size(); ++arm) {
        total += weights_[arm] = std::max(0.0, nu - eta * (losses[arm] - min_loss));
        support_size += weights_[arm] > 0 ? 1 : 0;
      }
      total_ = total;
      if (std::exchange(previous_support_size, support_size) == support_size) return;
      nu -= std::max(0.0, total - 1) / support_size;
    }
  }

  void update_arm(const std::vector<double>& losses, double eta, int /*arm*/) {
    reset(losses, eta);
  }
  static bool refine(const std::vector<double>& /*losses*/, double /*eta*/) { return true; }
  double get_probability(int arm) const { return weights_[arm] / total_; }

  std::pair<int, double> draw(Rng& rng) const {
    const int arm = draw_weighted_index(weights_, total_, rng);
    return {arm, get_probability(arm)};
  }

 private:
  std::vector<double> weights_;
  double total_;
};

// Calls `visit` with newly constructed weights of the class for `potential`.
auto visit_weights(Potential potential, int arm_count, auto visit) {
  if (potential == Potential::negentropy) return visit(ExponentialWeights(arm_count));
  if (potential == Potential::tsallis) return visit(PowerWeights<2>(arm_count));
  if (potential == Potential::log_barrier) return visit(PowerWeights<1>(arm_count));
  return visit(ProjectedWeights(arm_count));
}

[[gnu::cold, gnu::noinline]] inline std::vector<double> compute_ftrl_probabilities(
    Potential potential, const std::vector<double>& losses, double eta) {
  return visit_weights(potential, static_cast<int>(losses.size()), [&](auto weights) {
    weights.reset(losses, eta);
    while (!weights.refine(losses, eta)) {
    }
    std::vector<double> probabilities(losses.size());
    for (int arm = 0; double& probability : probabilities)
      probability = weights.get_probability(arm++);
    return probabilities;
  });
}

}  // namespace regretlab::bandit
