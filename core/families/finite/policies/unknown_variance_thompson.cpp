#include "core/families/finite/policy.hpp"
#include "core/numeric/statistics/moments.hpp"

namespace regretlab::finite {
namespace {

class StudentLearner {
 public:
  StudentLearner(int arm_count, double prior_variance, double prior_weight, Ties ties)
      : prior_variance_(prior_variance),
        prior_weight_(prior_weight),
        statistics_(arm_count),
        scorer_(arm_count, ties) {}

  int choose(double /*round*/, Rng& rng) {
    const auto draw_mean = [&](int arm) {
      if (statistics_[arm].count == 0) return infinite_score;
      const auto [centre, scale, degrees_of_freedom] = get_posterior(arm);
      const double normal_draw = rng.normal();
      return centre + scale * normal_draw *
                          std::sqrt(degrees_of_freedom / (2 * rng.gamma(degrees_of_freedom / 2)));
    };
    return scorer_.argmax(draw_mean, rng);
  }

  void learn(int arm, double reward, Rng& /*rng*/) {
    statistics_[arm].merge({.count = 1, .mean = reward});
  }

  BeliefSnapshot inspect() const {
    return scorer_.inspect(draw_labels, [this](int arm) {
      return statistics_[arm].count > 0 ? ArmBelief(get_posterior(arm)) : Unknown{};
    });
  }

 private:
  Student get_posterior(int arm) const {
    const Moments& statistics = statistics_[arm];
    const double degrees_of_freedom = prior_weight_ + statistics.count - 1;
    return {statistics.mean,
            std::sqrt((prior_weight_ * prior_variance_ + statistics.sum_of_squares) /
                      (degrees_of_freedom * statistics.count)),
            degrees_of_freedom};
  }

  double prior_variance_;
  double prior_weight_;
  std::vector<Moments> statistics_;
  ArmScorer scorer_;
};

// Normal rewards, with a flat prior on each mean and a scaled inverse chi-squared prior on each
// variance. With rare large rewards, an arm's variance is underestimated for about `kurtosis`
// pulls. `prior_weight` must exceed that, or a sequence of zeros would stop the arm from being
// played.
struct UnknownVarianceThompson : PolicyDefaults {
  Auto prior_variance;
  Auto prior_weight;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "unknown-variance-thompson",
         .title = "Thompson, unknown variance",
         .summary = "Thompson sampling that learns each arm's variance as well as its mean.",
         .formulas =
             {{.tex =
                   R"(\theta_a \sim \hat\mu_a + \sqrt{s_a^2 / T_a}\ \mathrm{Student}(\nu + T_a - 1))",
               .is_score = true},
              {.tex = R"(s_a^2 = \frac{\nu s_0^2 + \sum (x - \hat\mu_a)^2}{\nu + T_a - 1})"}},
         .required_trait = unbounded},
        {bind_field(prior_variance,
                    declare_number("varianceGuess", "Guessed variance s₀²",
                                   Automatic{"the noisiest arm's"}, variance_range, {0.01, 100},
                                   "The prior estimate of each arm's reward variance.")),
         bind_field(
             prior_weight,
             declare_number(
                 "guessWeight", "Weight of the guess ν",
                 Automatic{"four times the rewards' kurtosis, which makes 12 for normal ones"},
                 {1, 1e9}, {1, 100},
                 "The number of observed rewards to which the prior estimate of the variance is "
                 "equivalent.")),
         bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const GroundTruth& ground_truth) {
    prior_variance.set_default(ground_truth.variance());
    prior_weight.set_default(4 * ground_truth.kurtosis);
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(
        StudentLearner(problem.arm_count, prior_variance, prior_weight, ties));
  }
};

}  // namespace

PolicyKind declare_unknown_variance_thompson_policy() {
  return Policies::make_registration<UnknownVarianceThompson>();
}

}  // namespace regretlab::finite
