#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/families/online/policy.hpp"

namespace regretlab::online {
namespace {

// F is a sum over blocks, of a function of the block's length r: r^2/2, or the negentropy
// ((1 + r) ln(1 + r) + (1 - r) ln(1 - r))/2, whose dual is ln cosh r. Both are 1-strongly convex.
enum class Potential : std::uint8_t { quadratic, negentropy };

// The range of F: its value at a cube vertex or on the sphere, since F is 0 at the centre.
double compute_potential_range(Potential potential, const Problem& problem) {
  return problem.get_block_count() * (potential == Potential::quadratic ? 0.5 : std::numbers::ln2);
}

// A round's stability term is <x - x', y> - D(x', x)/eta, for the next point x'. That equals D(x,
// x')/eta unless the step is projected back onto the set.
class MirrorDescentLearner final : public Learner {
 public:
  MirrorDescentLearner(const Problem& problem, Potential potential, double eta)
      : potential_(potential),
        eta_(eta),
        potential_range_(compute_potential_range(potential, problem)),
        block_size_(problem.get_block_size()),
        point_(problem.dimension),
        dual_point_(point_) {}

  VectorView get_point() const override { return point_; }

  void learn(VectorView loss) override {
    for (std::size_t block_start = 0; block_start < dual_point_.size();
         block_start += block_size_) {
      double squared_norm = 0;
      for (std::size_t i = block_start; i < block_start + block_size_; ++i) {
        dual_point_[i] -= eta_ * loss[i];
        squared_norm += dual_point_[i] * dual_point_[i];
      }
      const double block_norm = std::sqrt(squared_norm);
      for (std::size_t i = block_start;
           i < block_start + block_size_ && potential_ == Potential::quadratic; ++i) {
        dual_point_[i] /= std::max(1.0, block_norm);
        const double step = point_[i] - dual_point_[i];
        stability_sum_ += step * (loss[i] - step / (2 * eta_));
        point_[i] = dual_point_[i];
      }
      if (potential_ == Potential::quadratic) continue;
      const double shrinkage = block_norm > 0 ? std::tanh(block_norm) / block_norm : 1;
      for (std::size_t i = block_start; i < block_start + block_size_; ++i) {
        stability_sum_ += point_[i] * loss[i];
        point_[i] = shrinkage * dual_point_[i];
      }
    }
  }

  double get_divergence_term() const override { return potential_range_ / eta_; }

  // Under negentropy, the terms sum to the incurred loss plus F*(dual)/eta.
  double get_stability_term() const override {
    double stability_term = stability_sum_;
    for (std::size_t block_start = 0;
         block_start < dual_point_.size() && potential_ == Potential::negentropy;
         block_start += block_size_) {
      const VectorView block = VectorView(dual_point_).subspan(block_start, block_size_);
      const double block_norm = std::sqrt(dot(block, block));
      stability_term += (block_norm + std::log1p(std::expm1(-2 * block_norm) / 2)) / eta_;
    }
    return stability_term;
  }

  std::unique_ptr<Learner> clone() const override {
    return std::make_unique<MirrorDescentLearner>(*this);
  }

 private:
  Potential potential_;
  double eta_;
  double potential_range_;
  std::size_t block_size_;
  Vector point_;
  Vector dual_point_;  // The gradient of F at the point.
  double stability_sum_ =
      0;  // Sum of the stability terms; under negentropy, sum of the incurred losses.
};

struct MirrorDescent : PolicyDefaults {
  Potential potential;
  Auto eta;

  PolicyDescriptor describe() {
    return {
        {.id = "mirror-descent",
         .title = "Mirror descent",
         .summary = "Steps in the direction opposite to the loss, with distance measured by a "
                    "convex potential F. With the "
                    "quadratic potential, this is projected gradient descent.",
         .source = "Nemirovski and Yudin (1983); Zinkevich (2003)",
         .formulas =
             {{R"(a_{t+1} = \operatorname{argmin}_a\ \eta \langle a, y_t \rangle + D_F(a, a_t))"}}},
        {bind_field(potential,
                    declare_choice("potential", "Potential F", {"quadratic", "negentropy"},
                                   "With the quadratic, a step that leaves the set is projected "
                                   "onto its boundary. Negentropy is infinitely steep there, so "
                                   "the point stays inside.")),
         bind_field(eta,
                    declare_number(
                        "eta", "Learning rate η",
                        Automatic{"√(2R/n) / G, for the range R of F and the largest loss norm G"},
                        {1e-9, 1e6}, {0.001, 10}, "Larger values take longer steps."))}};
  }

  void resolve(const Problem& problem) {
    const double squared_loss_bound =
        problem.max_squared_loss > 1e-100 ? problem.max_squared_loss : 1;
    eta.set_default(std::sqrt(2 * compute_potential_range(potential, problem) /
                              (problem.horizon * squared_loss_bound)));
  }

  std::vector<Bound> compute_bounds(const Problem& problem) const {
    return {{.label = "worst-case bound",
             .assumptions = "R/η + ηG²t/2, for the range R of F. It holds for any losses no longer "
                            "than G.",
             .evaluate = [intercept = compute_potential_range(potential, problem) / eta,
                          slope = eta * problem.max_squared_loss / 2](double t) {
               return intercept + slope * t;
             }}};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<MirrorDescentLearner>(problem, potential, eta);
  }
};

}  // namespace

PolicyKind declare_mirror_descent_policy() { return Policies::make_registration<MirrorDescent>(); }

}  // namespace regretlab::online
