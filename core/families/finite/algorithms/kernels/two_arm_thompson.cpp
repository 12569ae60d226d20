#include <array>
#include <cmath>

#include "core/families/finite/algorithms/kernels/conditional_draws.hpp"
#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

// For X ~ Beta(a, b) and Y ~ Beta(c, d), Thompson sampling plays X with probability g = P(X > Y).
// With h = B(a + c, b + d)/(B(a, b) B(c, d)), incrementing a shape s changes g by h/s: up for a or
// d, and down for b or c (Cook, 2005). So a round needs no draw from either distribution.
class TwoArmThompson {
 public:
  explicit TwoArmThompson(Beta prior)
      : shapes_{prior.beta, prior.alpha, prior.beta, prior.alpha},
        scaled_h_(Beta{2 * prior.alpha, 2 * prior.beta}.density(prior.mean())) {
    // Computes h from densities at one point, which are inversely proportional to their normalising
    // constants.
    const double x = prior.mean();
    scaled_h_ = prior.density(x) * prior.density(x) * x * (1 - x) / scaled_h_;
  }

  int choose(double /*round*/, PolicyRng& rng) {
    uniform_draw_ = rng.uniform();
    return uniform_draw_ < first_arm_probability_ ? 0 : 1;
  }

  void learn(int arm, double reward, PolicyRng& rng) {
    const auto success = static_cast<int>(binarise_reward(reward, rng));
    const int shape_index = 2 * arm + success;
    const double shape = shapes_[shape_index];
    const double column_sum = shape + shapes_[shape_index ^ 2];
    const double shape_sum = column_sum + shapes_[shape_index ^ 1] + shapes_[shape_index ^ 3];
    const double factor = scaled_h_ / (shape * shape_sum);
    first_arm_probability_ += signs[shape_index] * h_scale_ * factor * shape_sum;
    scaled_h_ = factor * (shape + shapes_[shape_index ^ 1]) * column_sum;
    shapes_[shape_index] += 1;
    if (scaled_h_ < 1 / rescale_factor || scaled_h_ > rescale_factor) [[unlikely]] {
      rescale_h();
    }
  }

  [[gnu::cold]] BeliefSnapshot inspect() const {
    return inspect_conditional_draws<Beta>({{shapes_[1], shapes_[0]}, {shapes_[3], shapes_[2]}},
                                           uniform_draw_ < first_arm_probability_ ? 0 : 1,
                                           Key(std::bit_cast<std::uint64_t>(uniform_draw_)));
  }

 private:
  static constexpr std::array signs{-1.0, 1.0, 1.0, -1.0};
  static constexpr double rescale_factor = 1e100;

  // For well-separated distributions h would underflow, so it is stored as scaled_h_ *
  // rescale_factor^-scale_exponent_.
  [[gnu::noinline]] void rescale_h() {
    scale_exponent_ += scaled_h_ < 1 ? 1 : -1;
    scaled_h_ *= scaled_h_ < 1 ? rescale_factor : 1 / rescale_factor;
    h_scale_ = std::pow(rescale_factor, -scale_exponent_);
  }

  std::array<double, 4> shapes_;  // For each arm, the failure shape and then the success shape.
  double first_arm_probability_ = 0.5;
  double scaled_h_;
  double h_scale_ = 1;
  int scale_exponent_ = 0;
  double uniform_draw_ = 0;
};

}  // namespace

std::unique_ptr<LearnerBatch> make_two_arm_thompson_kernel(Beta prior) {
  return make_learner_batch(TwoArmThompson(prior));
}

}  // namespace regretlab::finite
