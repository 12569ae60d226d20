#include "core/families/finite/algorithms/kernels/change_point.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

struct RestartSettings {
  RewardFamily reward_family;
  double log_inverse_delta;
  double forced_pull_rate;  // Before any restart.
  bool is_global;
};

class RestartingLearner {
 public:
  RestartingLearner(int arm_count, RestartSettings settings, Ties ties)
      : settings_(std::move(settings)),
        arms_(arm_count),
        round_robin_(arm_count, ties),
        scorer_(arm_count, ties) {}

  int choose(double round, Rng& rng) {
    round_ = round;
    const auto arm_count = static_cast<double>(arms_.size());
    const double period =
        std::floor(arm_count / std::min(1.0, settings_.forced_pull_rate * std::sqrt(episode_)));
    // The first pass needs no forced pulls, since unobserved arms have infinite indices.
    is_forced_ = round > arm_count && std::fmod(round - 1, period) < arm_count;
    return is_forced_ ? round_robin_.choose_next_arm(rng)
                      : scorer_.argmax([this](int arm) { return compute_index(arm); }, rng);
  }

  void learn(int played_arm, double reward, Rng& /*rng*/) {
    ChangePointDetector& detector = arms_[played_arm].detector;
    detector.add_reward(reward);
    const double threshold = settings_.log_inverse_delta + std::log(3.0) +
                             1.5 * std::log(detector.statistics().pull_count);
    if (settings_.reward_family.get_precision(played_arm) *
            detector.compute_evidence(settings_.reward_family) <=
        threshold)
      return;
    episode_ += 1;
    if (settings_.is_global) std::ranges::fill(arms_, Arm{.restart_round = round_});
    arms_[played_arm] = {.restart_round = round_};
  }

  BeliefSnapshot inspect() const {
    const auto get_interval = [this](int arm) -> ArmBelief {
      const ArmStatistics& statistics = arms_[arm].detector.statistics();
      if (statistics.pull_count == 0) return Unknown{};
      return Interval{
          settings_.reward_family.get_lower_bound(statistics.mean(), compute_radius(arm)),
          statistics.mean(), compute_index(arm)};
    };
    if (!is_forced_) return scorer_.inspect({}, get_interval);
    return inspect_arms(static_cast<int>(arms_.size()), false,
                        {"", "every arm is checked now and then"}, get_interval,
                        [](int) { return 0.0; });
  }

 private:
  struct Arm {
    ChangePointDetector detector;
    double restart_round = 0;
  };

  // The largest divergence from the arm's average: ln(rounds since its restart)/pulls.
  double compute_radius(int arm) const {
    const double max_divergence = std::log(std::max(1.0, round_ - arms_[arm].restart_round));
    return max_divergence / (arms_[arm].detector.statistics().pull_count *
                             settings_.reward_family.get_precision(arm));
  }

  double compute_index(int arm) const {
    const ArmStatistics& statistics = arms_[arm].detector.statistics();
    return statistics.pull_count == 0
               ? infinite_score
               : settings_.reward_family.get_upper_bound(statistics.mean(), compute_radius(arm));
  }

  RestartSettings settings_;
  std::vector<Arm> arms_;
  ActiveArmSet round_robin_;
  ArmScorer scorer_;
  double round_ = 1;
  double episode_ = 1;
  bool is_forced_ = false;
};

struct GlrKlUcb : PolicyDefaults {
  Auto delta;
  double alpha;
  enum class Restart : std::uint8_t { global, local } restart;
  Ties ties;

  PolicyDescriptor describe() {
    return {
        {.id = "glr-kl-ucb",
         .title = "GLR-KL-UCB",
         .summary = "KL-UCB that restarts when a test finds that the distribution of an arm's T "
                    "rewards changed "
                    "after s of them. It need not know how often the means switch.",
         .source = "Besson, Kaufmann, Maillard and Seznec (2022)",
         .formulas =
             {{.tex =
                   R"(\max_s\ s\, d(\hat\mu_{\le s}, \hat\mu) + (T - s)\, d(\hat\mu_{> s}, \hat\mu))"},
              {.tex = R"(> \ln(3 T^{3/2} / \delta))"}}},
        {bind_field(delta,
                    declare_number(
                        "delta", "False alarm rate δ", Automatic{"1/√n"}, {1e-300, 1}, {1e-6, 1},
                        "Smaller values require stronger evidence of a change before a restart.")),
         bind_field(alpha,
                    declare_number("alpha", "Forced exploration α", 1.0, {0, 1000}, {0, 2},
                                   "After j − 1 restarts, a fraction α √(jk ln n / n) of the "
                                   "rounds goes to all arms in turn. Its authors recommend 1.")),
         bind_field(restart, declare_choice("restart", "Restart", {"global", "local"},
                                            "Whether a restart discards the rewards of every arm "
                                            "(global), or only of the arm that changed (local).")),
         bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const Problem& problem) { delta.set_default(1 / std::sqrt(problem.horizon)); }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.bytes = 1000.0 * problem.arm_count, .relative_cost = 6};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    const double forced_pull_rate =
        alpha * std::sqrt(problem.arm_count * std::log(problem.horizon) / problem.horizon);
    return make_learner_batch(RestartingLearner(
        problem.arm_count,
        {problem.reward_family, -std::log(delta), forced_pull_rate, restart == Restart::global},
        ties));
  }
};

}  // namespace

PolicyKind declare_glr_kl_ucb_policy() { return Policies::make_registration<GlrKlUcb>(); }

}  // namespace regretlab::finite
