#include "core/families/finite/algorithms/kernels/kernels.hpp"
#include "core/numeric/distributions/divergence.hpp"

namespace regretlab::finite {
namespace {

class ImedLearner {
 public:
  ImedLearner(int arm_count, RewardFamily reward_family, Ties ties)
      : reward_family_(std::move(reward_family)),
        statistics_(arm_count),
        log_pull_counts_(arm_count),
        means_(arm_count),
        scorer_(arm_count, ties) {}

  int choose(double /*round*/, Rng& rng) {
    const auto leader =
        statistics_.unobserved.empty() ? std::ranges::max_element(means_) - means_.begin() : 0;
    const auto compute_score = [this, best_mean = means_[leader],
                                threshold = log_pull_counts_[leader]](int arm) {
      const auto compute_evidence = [&](double kl) {
        return statistics_[arm].pull_count * kl + log_pull_counts_[arm];
      };
      // By Pinsker's inequality, the Gaussian form at variance 1/4 is at most Bernoulli's.
      const double lower_bound = compute_evidence(gaussian_kl(means_[arm], best_mean, 0.25));
      if (reward_family_.is_bounded() && lower_bound > threshold) return -lower_bound;
      return -compute_evidence(reward_family_.get_precision(arm) *
                               reward_family_.compute_divergence(means_[arm], best_mean));
    };
    return scorer_.choose_arm(statistics_.unobserved, compute_score, rng);
  }

  void learn(int arm, double reward, Rng& /*rng*/) {
    statistics_.add_reward(arm, reward);
    log_pull_counts_[arm] = std::log(statistics_[arm].pull_count);
    means_[arm] = statistics_[arm].mean();
  }

  BeliefSnapshot inspect() const {
    return scorer_.inspect(evidence_labels,
                           [this](int arm) { return make_average_belief(statistics_[arm]); });
  }

 private:
  RewardFamily reward_family_;
  ArmObservations statistics_;
  std::vector<double> log_pull_counts_;
  std::vector<double> means_;
  ArmScorer scorer_;
};

// Pulls every arm once, then minimises T kl(p, max p) + ln T.
struct Imed : PolicyDefaults {
  Auto noise_variance;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "imed",
         .title = "IMED",
         .summary = "Plays the arm with the least evidence that it is not the best. Attains "
                    "the Lai–Robbins bound.",
         .source = "Honda and Takemura (2015)",
         .formulas =
             {{.tex =
                   R"(\operatorname{argmin}_a\ T_a\,\mathrm{kl}(\hat\mu_a, \max_b \hat\mu_b) + \ln T_a)"}}},
        {bind_field(noise_variance, make_noise_variance_parameter()),
         bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) { problem.resolve_noise(noise_variance); }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(
        ImedLearner(problem.arm_count, problem.get_assumed_family(noise_variance), ties));
  }

  std::unique_ptr<LearnerBatch> accelerate(const Problem& problem) const {
    return add_imed_skip_ahead(make(problem), problem.arm_count,
                               problem.get_assumed_family(noise_variance), ties);
  }
};

}  // namespace

PolicyKind declare_imed_policy() { return Policies::make_registration<Imed>(); }

}  // namespace regretlab::finite
