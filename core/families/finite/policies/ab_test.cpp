#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

struct TestDesign {
  double significance_level;  // Significance level of each comparison.
  double critical_value;      // The normal quantile for `significance_level`.
  double look_count;
  double sample_size;
};

class AbTestLearner {
 public:
  static constexpr std::array abilities{Ability::elimination, Ability::recommendation,
                                        Ability::stopping};

  AbTestLearner(int arm_count, TestDesign design, Ties ties)
      : design_(design), active_arms_(arm_count, ties), sums_(arm_count) {
    schedule_look(0);
  }

  int choose(double round, Rng& rng) {
    has_stopped(round - 1, rng);
    return active_arms_.choose_next_arm(rng);
  }

  // Rewards are relative to the first reward, so that a large offset loses no precision.
  void learn(int arm, double reward, Rng& /*rng*/) {
    if (!origin_) [[unlikely]] {
      origin_ = reward;
    }
    RewardSums& sums = sums_[arm];
    const double centred_reward = reward - *origin_;
    sums.sample_count += 1;
    sums.sum += centred_reward;
    sums.sum_of_squares += centred_reward * centred_reward;
    non_binary_sum_ += std::abs(reward * (1 - reward));
  }

  bool has_stopped(double round, Rng& rng) {
    if (round >= next_look_round_) [[unlikely]] {
      run_interim_analysis(round, rng);
    }
    return has_ended_;
  }

  const ActiveArmSet& get_active_arms() const { return active_arms_; }
  // Returns the control until a variant has won.
  int recommend(Rng& /*rng*/) const { return active_arms_.arms().front(); }

  BeliefSnapshot inspect() const {
    BeliefSnapshot snapshot{.reason = !has_ended_                   ? "it is next in turn"
                                      : active_arms_.is_undecided() ? undecided_reason
                                                                    : "it won the test"};
    for (int arm = 0; arm < std::ssize(sums_); ++arm)
      snapshot.beliefs.push_back(sums_[arm].sample_count > 0 ? ArmBelief(Point{get_arm_mean(arm)})
                                                             : Unknown{});
    return snapshot;
  }

 private:
  struct RewardSums {
    double sample_count = 0;
    double sum = 0;
    double sum_of_squares = 0;
  };

  double get_arm_mean(int arm) const {
    return origin_.value_or(0) + sums_[arm].sum / sums_[arm].sample_count;
  }

  // Schedules the next interim analysis: the first of the rounds ceil(i sample_size/look_count)
  // after `round`.
  void schedule_look(double round) {
    const double look_index = std::floor(round * design_.look_count / design_.sample_size) + 1;
    next_look_round_ = std::ceil(look_index * design_.sample_size / design_.look_count);
  }

  [[gnu::noinline]] void run_interim_analysis(double round, Rng& rng) {
    schedule_look(round);
    // A variant wins if it is significantly above the control. The control wins if it is
    // significantly above every variant.
    bool has_better_variant = false;
    bool are_all_worse = true;
    for (int arm = 1; arm < std::ssize(sums_); ++arm) {
      const int sign = test_difference(arm);
      has_better_variant = has_better_variant || sign > 0;
      are_all_worse = are_all_worse && sign < 0;
    }
    has_ended_ = has_better_variant || are_all_worse || round >= design_.sample_size;
    if (has_better_variant) {
      active_arms_.retain_best(
          1,
          [this](int arm) {
            return test_difference(arm) > 0 ? get_arm_mean(arm) : -infinite_score;
          },
          rng);
    } else if (are_all_worse) {
      active_arms_.remove_if([](int arm) { return arm > 0; });
    } else if (has_ended_) {
      active_arms_.end_undecided();
    }
    if (has_ended_) next_look_round_ = infinite_score;
  }

  // The sign of the arm's difference from the control, or 0 unless it is significant.
  int test_difference(int arm) const {
    if (!is_significant(arm)) return 0;
    return get_arm_mean(arm) > get_arm_mean(0) ? 1 : -1;
  }

  [[gnu::cold]] bool is_significant(int arm) const {
    const double n = sums_[0].sample_count;
    const double m = sums_[arm].sample_count;
    if (std::min(n, m) < (non_binary_sum_ > 0 ? 2 : 1)) return false;
    const double difference = std::abs(get_arm_mean(arm) - get_arm_mean(0));
    if (non_binary_sum_ == 0) {
      const double pooled_mean = (n * get_arm_mean(0) + m * get_arm_mean(arm)) / (n + m);
      return difference >
             design_.critical_value * std::sqrt(pooled_mean * (1 - pooled_mean) * (1 / n + 1 / m));
    }
    const auto compute_squared_error = [](const RewardSums& sums) {
      return std::max(0.0, sums.sum_of_squares - sums.sum * sums.sum / sums.sample_count) /
             (sums.sample_count * (sums.sample_count - 1));
    };
    const double a = compute_squared_error(sums_[0]);
    const double b = compute_squared_error(sums_[arm]);
    // Student's quantile exceeds the normal one, so the normal test is a cheap necessary condition.
    if (a + b == 0 || difference <= design_.critical_value * std::sqrt(a + b)) return false;
    const double degrees_of_freedom = (a + b) * (a + b) / (a * a / (n - 1) + b * b / (m - 1));
    return 2 * Student{0, std::sqrt(a + b), degrees_of_freedom}.cdf(-difference) <
           design_.significance_level;
  }

  TestDesign design_;
  ActiveArmSet active_arms_;
  std::vector<RewardSums> sums_;
  std::optional<double> origin_;
  double non_binary_sum_ = 0;  // Above 0 once a reward is neither 0 nor 1.
  double next_look_round_ = 0;
  bool has_ended_ = false;
};

struct AbTest : PolicyDefaults {
  double alpha;
  Auto look_count;
  Auto sample_size;
  std::optional<double> power;
  Ties ties;

  PolicyDescriptor describe() {
    Parameter looks_parameter =
        declare_integer("looks", "Looks", 1.0, {1, limits::max_horizon}, {1, 100},
                        "The number of equally spaced analyses of the data. The test is not "
                        "corrected for repeated analyses.");
    looks_parameter.optional_auto_meaning = "one after each batch";
    return {
        {.id = "ab-test",
         .title = "A/B test",
         .summary =
             "Plays the arms in turn, and tests each against arm 1, the control: by the pooled "
             "z-test, or by Welch's for rewards other than 0 and 1. The winner is the best "
             "variant that is significantly above the control, or the control if it is "
             "significantly above every variant. Otherwise the test ends undecided, and keeps "
             "the control.",
         .formulas = {{.tex = R"(\text{significant if } p_a < \alpha/(k - 1))"}}},
        {bind_field(
             alpha,
             declare_number(
                 "alpha", "Level α", 0.05, {1e-12, 0.999999}, {0.001, 0.2},
                 "The significance level: the probability of a false positive in one analysis.")),
         bind_field(look_count, looks_parameter),
         bind_field(
             sample_size,
             declare_integer("size", "Size",
                             Automatic{"the horizon, or fewer rounds if they have the power"},
                             {1, limits::max_horizon}, {10, 1e6},
                             "The total sample size: the round of the final analysis.")),
         bind_field(power, declare_number(
                               "power", "Power", Omitted{}, {0.5, 0.999999}, {0.5, 0.99},
                               "The required probability of finding the true difference between "
                               "arm 1 and the best other arm.")),
         bind_field(ties, make_ties_parameter())}};
  }

  double get_comparison_level(const Problem& problem) const {
    return alpha / std::max(problem.arm_count - 1, 1);
  }
  static double compute_normal_quantile(double tail_probability) {
    return Gaussian{0, 1}.upper_quantile(tail_probability);
  }

  // Each arm needs ((z_level s_0 + z_power s_1)/(a - b))^2 pulls, where s_1^2 = v_a + v_b. The
  // pooled z-test has s_0^2 = 2p(1 - p), with p = (a + b)/2, and Welch's test has s_0 = s_1.
  double compute_required_rounds(const GroundTruth& ground_truth) const {
    if (!power || !ground_truth.means || ground_truth.arm_count == 1) return ground_truth.horizon;
    const Vector& means = *ground_truth.means;
    const auto challenger =
        static_cast<int>(std::max_element(means.begin() + 1, means.end()) - means.begin());
    if (means[0] == means[challenger]) return ground_truth.horizon;
    const bool is_pooled =
        ground_truth.has_binary_rewards(0) && ground_truth.has_binary_rewards(challenger);
    const double pooled_mean = (means[0] + means[challenger]) / 2;
    const double deviation = std::sqrt(ground_truth.get_reward_variance(0) +
                                       ground_truth.get_reward_variance(challenger));
    const double null_deviation =
        is_pooled ? std::sqrt(2 * pooled_mean * (1 - pooled_mean)) : deviation;
    const double sqrt_pull_count =
        (compute_normal_quantile(get_comparison_level(ground_truth) / 2) * null_deviation +
         compute_normal_quantile(1 - *power) * deviation) /
        (means[0] - means[challenger]);
    // A sample variance needs two rewards.
    const double pull_count = std::max(2.0, std::ceil(sqrt_pull_count * sqrt_pull_count));
    const double batch_count =
        std::ceil(ground_truth.arm_count * pull_count / ground_truth.batch_size);
    return std::clamp(batch_count * ground_truth.batch_size + ground_truth.delay, 1.0,
                      ground_truth.horizon);
  }

  void resolve(const GroundTruth& ground_truth) {
    sample_size.set_default(compute_required_rounds(ground_truth));
    look_count.set_default(std::ceil(sample_size / ground_truth.batch_size));
  }

  static PolicyCost estimate_cost(const Problem& /*problem*/) { return {.relative_cost = 0.3}; }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    const TestDesign design{get_comparison_level(problem),
                            compute_normal_quantile(get_comparison_level(problem) / 2),
                            std::min<double>(look_count, sample_size), sample_size};
    return make_learner_batch(AbTestLearner(problem.arm_count, design, ties));
  }
};

}  // namespace

PolicyKind declare_ab_test_policy() { return Policies::make_registration<AbTest>(); }

}  // namespace regretlab::finite
