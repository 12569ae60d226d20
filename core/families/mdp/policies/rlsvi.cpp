#include "core/families/mdp/policy.hpp"
#include "core/numeric/linalg/inverse_gram_factor.hpp"

namespace regretlab::mdp {
namespace {

struct RegressionSettings : PolicyDefaults {
  Auto noise_variance;
  Auto lambda;
  Matrix features;  // One row per state-action pair; empty for one-hot features.
  Ties ties;
};

// Randomised least-squares value iteration. For each step, from the last, it regresses
// r + max Q(next) on the features of that step's data, and draws weights from the posterior.
class RlsviAgent final : public Agent {
 public:
  RlsviAgent(const Problem& problem, const RegressionSettings& settings)
      : Agent(settings.ties),
        problem_(problem),
        lambda_(settings.lambda),
        deviation_(std::sqrt(settings.noise_variance)),
        features_(std::make_shared<const Matrix>(settings.features.transposed())),
        values_(problem.get_pair_count()),
        estimate_(features_->rows()),
        weights_(features_->rows()) {}

  void learn(std::span<const Transition> trajectory) override {
    for (const Transition& transition : trajectory) {
      StepData& step_data = get_step_data(transition.step);
      step_data.counts.add_weight(transition.pair_index, transition.next_state, 1);
      step_data.reward_sums[transition.pair_index] += transition.reward;
      if (!features_->empty())
        step_data.precision.add_outer_product(features_->column(transition.pair_index));
    }
  }

  void back_up(const Experience& /*experience*/, IndexRange step_range, PolicyRng& rng,
               ActionValues& q) override {
    q.back_up_steps(step_range, [&](int step, VectorView next_values) {
      StepData& step_data = get_step_data(step);
      for (int pair_index = 0; double& sum_of_targets : values_) {
        sum_of_targets = step_data.reward_sums[pair_index] +
                         step_data.counts.compute_weighted_sum(pair_index, next_values);
        ++pair_index;
      }
      if (features_->empty()) {
        draw_one_hot_values(step_data.counts, rng);
      } else {
        draw_weights(step_data.precision, rng);
      }
      // Misspecified features can inflate the values at every step. Clamping to [-1e30, 1e30] keeps
      // them finite.
      return [this](int pair_index) { return std::clamp(values_[pair_index], -1e30, 1e30); };
    });
  }

  PlanningKind get_planning_kind() const override { return PlanningKind::sampled; }
  std::unique_ptr<Agent> clone() const override { return std::make_unique<RlsviAgent>(*this); }

 private:
  struct StepData {
    SparseRows counts;
    Vector reward_sums;
    InverseGramFactor precision;
  };

  // Allocated lazily as the first plan reaches each step, since allocating all steps at once can
  // exceed the pause latency.
  StepData& get_step_data(int step) {
    const auto index = static_cast<std::size_t>(problem_.episode_length - 1 - step);
    while (step_data_.size() <= index) {
      step_data_.emplace_back(SparseRows(problem_.get_pair_count(), problem_.branching_factor),
                              Vector(problem_.get_pair_count()),
                              InverseGramFactor(features_->rows(), lambda_));
    }
    return step_data_[index];
  }

  // Both functions replace each pair's sum of targets in `values_` by its sampled Q.
  void draw_one_hot_values(const SparseRows& counts, Rng& rng) {
    for (int pair_index = 0; double& value : values_) {
      const double variance = 1 / (counts.get_total(pair_index++) + lambda_);
      value = value * variance + deviation_ * std::sqrt(variance) * rng.normal();
    }
  }

  void draw_weights(InverseGramFactor& precision, Rng& rng) {
    multiply(*features_, values_, weights_);
    precision.solve_system(weights_, estimate_);
    precision.draw_gaussian(estimate_, deviation_, rng, weights_);
    multiply_transposed(*features_, weights_, values_);
  }

  Problem problem_;
  double lambda_;
  double deviation_;
  std::vector<StepData> step_data_;  // In reverse step order.
  // One column per state-action pair.
  std::shared_ptr<const Matrix> features_;
  Vector values_;
  Vector estimate_;
  Vector weights_;
};

struct Rlsvi : RegressionSettings {
  static constexpr int max_feature_count = 200;

  PolicyDescriptor describe() {
    return {
        {.id = "rlsvi",
         .title = "RLSVI",
         .summary = "Draws a value function from the posterior of a linear regression, without a "
                    "transition model. It always "
                    "learns the rewards.",
         .source = "Osband, Van Roy and Wen (2016)",
         .formulas = {{R"(Q = \langle \phi(s, a), \tilde w \rangle)"},
                      {R"(\tilde w \sim \mathcal N(\hat w,\ \sigma^2 V^{-1}))"}}},
        {bind_field(noise_variance,
                    declare_number(
                        "noiseVariance", "Assumed variance σ²",
                        Automatic{"0.09 plus the rewards' variance"}, {1e-12, 1e12}, {0.001, 10},
                        "The noise variance that the regression assumes for its targets.")),
         bind_field(lambda,
                    declare_number("lambda", "Regulariser λ", Automatic{"σ²/9"}, {1e-6, 1e6},
                                   {0.001, 10}, "The prior on each weight is N(0, σ²/λ).")),
         bind_field(features,
                    declare_table("features", "Features φ", Omitted{}, {-1e4, 1e4},
                                  "One row for each action of state 0, then of state 1, and so on. "
                                  "The default is one-hot features.")),
         bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) {
    noise_variance.set_default(0.09 + problem.reward_variance);
    lambda.set_default(noise_variance / 9);
    if (features.empty()) return;
    validate_row_per_pair("features", features, problem);
    if (features.cols() > max_feature_count)
      throw InputError("features[0]",
                       "has more entries than the limit of " + to_text(max_feature_count));
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    const double d = features.cols();
    return {.bytes = problem.get_pair_count() *
                         (problem.estimate_row_bytes() * problem.episode_length + 8 * d) +
                     8 * d * d * problem.episode_length,
            .relative_cost =
                1 + d * (d + problem.get_pair_count()) / (2.0 * problem.get_pair_count() + 60)};
  }

  std::unique_ptr<Agent> make(const Problem& problem) const {
    return std::make_unique<RlsviAgent>(problem, *this);
  }
};

}  // namespace

PolicyKind declare_rlsvi_policy() { return Policies::make_registration<Rlsvi>(); }

}  // namespace regretlab::mdp
