#include "core/families/linear/frame.hpp"
#include "core/families/linear/list_learner.hpp"

namespace regretlab::linear {
namespace {

// Interleaves the arms' pulls within a phase. Pulls continue until the phase's last reward arrives;
// the rewards of the extra pulls are discarded.
class PhasedEliminationLearner final : public ListLearner {
 public:
  PhasedEliminationLearner(const Problem& problem, double variance, double delta)
      : deviation_(std::sqrt(variance)),
        delta_(delta),
        design_(problem.dimension, problem.actions.size()),
        gram_factor_(problem.dimension, 1),
        weighted_action_sum_(problem.dimension),
        theta_(problem.dimension),
        estimates_(problem.actions.size()),
        target_pulls_(estimates_),
        pull_counts_(estimates_),
        support_(problem.actions.size()) {
    start_phase(problem.actions);
  }

  int choose(double round, const ActionList& /*actions*/, PolicyRng& /*rng*/) override {
    played_round_count_ = round;
    int next_arm = support_.front();
    for (const int arm : std::span(support_).first(support_size_)) {
      if (pull_counts_[arm] * target_pulls_[next_arm] < pull_counts_[next_arm] * target_pulls_[arm])
        next_arm = arm;
    }
    pull_counts_[next_arm] += 1;
    return next_arm;
  }

  void learn(const ActionList& actions, int arm, double reward) override {
    if (++received_reward_count_ <= phase_start_) return;
    add_scaled(weighted_action_sum_, reward, design_.get_whitened_points().column(arm));
    if (received_reward_count_ < phase_end_) return;
    eliminate_actions();
    start_phase(actions);
  }

  void describe(const RoundSnapshot& snapshot, Json& frame) const override {
    DesignFrame design_frame = make_design_frame(snapshot, design_);
    design_frame.phase = {phase_number_, compute_accuracy(), phase_end_};
    for (DesignedAction& action : design_frame.arms) {
      if (phase_number_ > 1 && action.is_active) action.estimate = estimates_[action.arm];
    }
    write(design_frame, frame);
  }

  std::unique_ptr<Learner> clone() const override {
    return std::make_unique<PhasedEliminationLearner>(*this);
  }

 private:
  double compute_accuracy() const { return std::ldexp(deviation_, -phase_number_); }

  void start_phase(const ActionList& actions) {
    ++phase_number_;
    design_.optimise_weights(actions.get_entries());
    const double phase_length =
        2 * std::max(design_.compute_max_width(), 1.0) * std::ldexp(1.0, 2 * phase_number_) *
        (std::log(actions.size() * phase_number_ * (phase_number_ + 1.0)) - std::log(delta_));
    phase_start_ = phase_end_ = played_round_count_;
    support_size_ = 0;
    for (int arm = 0; arm < actions.size(); ++arm) {
      phase_end_ += target_pulls_[arm] = std::ceil(phase_length * design_.weights()[arm]);
      pull_counts_[arm] = 0;
      if (target_pulls_[arm] > 0) support_[support_size_++] = arm;
    }
    scale_vector(weighted_action_sum_, 0);
  }

  // Estimates the means by least squares on this phase's data only. The 1e-9 ridge matters only
  // outside the span of the active actions.
  void eliminate_actions() {
    gram_factor_.reset(1e-9);
    for (const int arm : std::span(support_).first(support_size_))
      gram_factor_.add_outer_product(design_.get_whitened_points().column(arm), target_pulls_[arm]);
    gram_factor_.solve_system(weighted_action_sum_, theta_);
    multiply_transposed(design_.get_whitened_points(), theta_, estimates_);
    double max_estimate = -1e300;
    for (int arm = 0; arm < std::ssize(estimates_); ++arm) {
      if (design_.is_included(arm)) max_estimate = std::max(max_estimate, estimates_[arm]);
    }
    for (int arm = 0; arm < std::ssize(estimates_); ++arm) {
      if (max_estimate - estimates_[arm] > 2 * compute_accuracy()) design_.exclude_point(arm);
    }
  }

  double deviation_;
  double delta_;
  OptimalDesign design_;
  InverseGramFactor gram_factor_;
  Vector weighted_action_sum_;
  Vector theta_;
  Vector estimates_;
  Vector target_pulls_;
  Vector pull_counts_;
  std::vector<int> support_;
  int support_size_ = 0;
  int phase_number_ = 0;
  // The phase covers the rounds in (phase_start_, phase_end_].
  double phase_start_ = 0;
  double phase_end_ = 0;
  double played_round_count_ = 0;
  double received_reward_count_ = 0;
};

struct PhasedElimination : PolicyDefaults {
  Auto delta, noise_variance;

  PolicyDescriptor describe() {
    return {
        {.id = "phased-elimination",
         .title = "Phased elimination",
         .summary = "In phase ℓ, plays a G-optimal design π on the remaining actions. It then "
                    "eliminates those whose estimates are more than 2ε below the best.",
         .source = "Lattimore and Szepesvári (2020)",
         .formulas =
             {{R"(T_a = \left\lceil \frac{2 d \sigma^2 \pi(a)}{\varepsilon^2} \ln \frac{k \ell (\ell + 1)}{\delta} \right\rceil)"},
              {R"(\varepsilon = 2^{-\ell} \sigma)"}}},
        {bind_field(
             delta,
             declare_number(
                 "delta", "Confidence δ", Automatic{"1/n"}, {1e-300, 1}, {1e-6, 1},
                 "An upper bound on the probability that the best action is ever eliminated.")),
         bind_field(noise_variance, bandit::make_noise_variance_parameter())}};
  }

  void resolve(const Problem& problem) {
    validate_design_problem("phased-elimination", problem);
    delta.set_default(1 / problem.horizon);
    noise_variance.set_default(problem.variance);
  }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.bytes = 8.0 * problem.actions.size() * problem.dimension};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<PhasedEliminationLearner>(problem, noise_variance, delta);
  }
};

}  // namespace

PolicyKind declare_phased_elimination_policy() {
  return Policies::make_registration<PhasedElimination>();
}

}  // namespace regretlab::linear
