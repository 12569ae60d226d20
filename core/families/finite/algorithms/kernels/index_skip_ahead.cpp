#include "core/families/finite/algorithms/kernels/index_skip_ahead_learner.hpp"
#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

// The largest q with T d(average, q) <= f, for Gaussian rewards. f never increases with the pull
// count.
struct GaussianIndexRule {
  static constexpr bool is_bayesian = false;
  RewardFamily reward_family;
  ExplorationFunction exploration;

  struct Arm {
    double mean;
    double inverse_count;  // 1/pull_count.
    double pull_term;

    double get_max_divergence(double round_term) const {
      return std::max(0.0, (round_term + pull_term) * inverse_count);
    }
  };

  Arm summarise(int /*arm*/, const ArmStatistics& statistics) const {
    return {statistics.mean(), 1 / statistics.pull_count,
            exploration.evaluate_pull_term(statistics.pull_count)};
  }

  double compute_round_term(double round) const { return exploration.evaluate_round_term(round); }

  double compute_index(const Arm& arm, double round_term) const {
    return arm.mean + std::sqrt(2 * reward_family.variance * arm.get_max_divergence(round_term));
  }

  double get_final_max_divergence(const LeadingArm& leading_arm) const {
    return summarise(leading_arm.arm, {leading_arm.max_pull_count})
        .get_max_divergence(leading_arm.round_term);
  }

  double compute_min_average(const LeadingArm& leading_arm, double threshold) const {
    return solve_min_average(threshold, [width = std::sqrt(2 * reward_family.variance *
                                                           get_final_max_divergence(leading_arm))](
                                            double) { return width; });
  }

  ArmBelief make_belief(const Arm& arm, double round_term, double index) const {
    return Interval{reward_family.get_lower_bound(arm.mean, arm.get_max_divergence(round_term)),
                    arm.mean, index};
  }
};

// GaussianIndexRule's index, generalised to non-Gaussian rewards.
struct DivergenceRule : GaussianIndexRule {
  double compute_index(const Arm& arm, double round_term) const {
    return reward_family.get_upper_bound(arm.mean, arm.get_max_divergence(round_term));
  }

  // 1/v is convex, so by its chord d(x, b) <= (b - x)^2 (1/(6 v(x)) + 1/(3 v(b))), where b is
  // `threshold`.
  double compute_min_average(const LeadingArm& leading_arm, double threshold) const {
    const auto compute_inverse_variance = [this](double mean) {
      return 1 / std::max(0.0, reward_family.compute_variance(std::max(mean, 0.0)));
    };
    return solve_min_average(threshold, [&, max_divergence = get_final_max_divergence(leading_arm)](
                                            double mean) {
      return std::sqrt(6 * max_divergence /
                       (compute_inverse_variance(mean) + 2 * compute_inverse_variance(threshold)));
    });
  }

  // The index is not concave for exponential rewards, or where f is clamped at 0.
  double compute_slope(const Arm& arm, double round_term, double index) const {
    if (!reward_family.has_concave_index() || round_term + arm.pull_term < 0.1) return NAN;
    return arm.inverse_count * reward_family.compute_variance(index) / (index - arm.mean);
  }
};

// average + width(variance, 1/T, ln t). For rewards of 0 or 1 the variance is p(1 - p).
struct VarianceRule {
  static constexpr bool is_bayesian = false;
  WidthFunction width;

  using Arm = ArmStatistics;
  static Arm summarise(int /*arm*/, const ArmStatistics& statistics) { return statistics; }
  static double compute_round_term(double round) { return std::log(round); }

  double compute_width(double mean, double pull_count, double log_t) const {
    return width(std::max(0.0, mean * (1 - mean)), 1 / pull_count, log_t);
  }
  double compute_index(const Arm& arm, double round_term) const {
    return arm.mean() + compute_width(arm.mean(), arm.pull_count, round_term);
  }
  double compute_min_average(const LeadingArm& leading_arm, double threshold) const {
    return solve_min_average(threshold, [&](double mean) {
      return compute_width(mean, leading_arm.max_pull_count, leading_arm.round_term);
    });
  }
  static ArmBelief make_belief(const Arm& arm, double /*round_term*/, double index) {
    return make_symmetric_interval(arm, index);
  }
};

// IMED keeps playing the arm with the best average x and T pulls while each competing arm has T_a
// d(average, x) + ln T_a > ln T. So x must exceed that arm's index for f = ln(T/T_a).
class ImedSkipAheadLearner final : public IndexSkipAheadLearner<DivergenceRule> {
 public:
  ImedSkipAheadLearner(int arm_count, const RewardFamily& reward_family, Ties ties)
      : IndexSkipAheadLearner(
            arm_count,
            {{reward_family,
              {.pull_term = [](double pull_count) { return -std::log(pull_count); }}}},
            ties) {}

  SkipInterval choose_interval(double round, std::span<const ArmStatistics> statistics,
                               int previous_arm, PolicyRng& rng) override {
    if (previous_arm >= 0) update_summary(previous_arm, statistics[previous_arm]);
    double best_mean = -infinite_score;
    for (const Arm& arm : arms_) best_mean = std::max(best_mean, arm.summary.mean);
    const auto compute_score = [&](int candidate_arm) {
      const Arm& arm = arms_[candidate_arm];
      return arm.summary.pull_term -
             arm.pull_count * rule_.reward_family.compute_divergence(arm.summary.mean, best_mean);
    };
    const int arm = scorer_.choose_arm(unobserved_arms_, compute_score, rng);
    if (arm != previous_arm || !unobserved_arms_.empty()) return {arm};
    const double min_average =
        compute_threshold(arm, std::log(statistics[arm].pull_count + interval_length_));
    return make_interval(round, arm, statistics[arm], min_average + 1e-11 * std::abs(min_average));
  }

  [[gnu::cold]] BeliefSnapshot inspect(double /*round*/, std::span<const ArmStatistics> statistics,
                                       int /*arm*/) override {
    return inspect_arms(
        static_cast<int>(statistics.size()), !unobserved_arms_.empty(), evidence_labels,
        [&](int candidate_arm) { return make_average_belief(statistics[candidate_arm]); },
        [](int) { return 0; });
  }

  [[gnu::cold]] std::unique_ptr<SkipAheadLearner> clone() const override {
    return std::make_unique<ImedSkipAheadLearner>(*this);
  }
};

}  // namespace

[[gnu::cold]] SkipAheadSupport make_index_skip_ahead(int arm_count,
                                                     const RewardFamily& reward_family,
                                                     const ExplorationFunction& exploration,
                                                     Ties ties) {
  const GaussianIndexRule rule{reward_family, exploration};
  // A pull of a competing arm costs `rounds_per_pull` unskipped rounds, each of which computes
  // every index.
  const double rounds_per_pull = reward_family.is_gaussian()  ? 16
                                 : reward_family.is_bounded() ? 4.0 * arm_count
                                                              : 4;
  const auto estimate_cost =
      make_skip_ahead_cost(rounds_per_pull, reward_family, [=](double horizon) {
        return exploration.evaluate_round_term(horizon) +
               exploration.evaluate_pull_term(std::sqrt(horizon));
      });
  if (reward_family.is_gaussian())
    return {std::make_shared<IndexSkipAheadLearner<GaussianIndexRule>>(arm_count, rule, ties),
            estimate_cost};
  return {std::make_shared<IndexSkipAheadLearner<DivergenceRule>>(arm_count, DivergenceRule{rule},
                                                                  ties),
          estimate_cost};
}

[[gnu::cold]] std::unique_ptr<LearnerBatch> add_variance_skip_ahead(
    std::unique_ptr<LearnerBatch> plain_learners, const Problem& problem,
    const WidthFunction& width, Ties ties) {
  if (!problem.is_binary()) return nullptr;
  return add_skip_ahead(std::move(plain_learners), [=] {
    return SkipAheadSupport{std::make_shared<IndexSkipAheadLearner<VarianceRule>>(
                                problem.arm_count, VarianceRule{width}, ties),
                            make_skip_ahead_cost(12, problem.reward_family)};
  });
}

[[gnu::cold]] std::unique_ptr<LearnerBatch> add_imed_skip_ahead(
    std::unique_ptr<LearnerBatch> plain_learners, int arm_count, const RewardFamily& reward_family,
    Ties ties) {
  if (reward_family.precisions) return nullptr;
  return add_skip_ahead(std::move(plain_learners), [=] {
    return SkipAheadSupport{std::make_shared<ImedSkipAheadLearner>(arm_count, reward_family, ties),
                            make_skip_ahead_cost(4, reward_family)};
  });
}

}  // namespace regretlab::finite
