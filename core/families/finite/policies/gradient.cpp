#include "core/families/finite/policy.hpp"
#include "core/numeric/random/softmax_sampler.hpp"

namespace regretlab::finite {
namespace {

class GradientLearner {
 public:
  GradientLearner(int arm_count, double step_size, bool has_baseline)
      : step_size_(step_size),
        has_baseline_(has_baseline),
        preferences_(arm_count),
        statistics_(arm_count),
        softmax_(arm_count) {}

  int choose(double /*round*/, PolicyRng& rng) {
    softmax_.set_scores(preferences_, 1);
    return softmax_.draw_index(rng);
  }

  // Every reward of a feedback batch is weighted by the probabilities with which it was played.
  void learn(int played_arm, double reward, PolicyRng& /*rng*/) {
    overall_statistics_.add_reward(reward);
    statistics_[played_arm].add_reward(reward);
    const double scaled_advantage =
        step_size_ * (reward - (has_baseline_ ? overall_statistics_.mean() : 0));
    for (std::size_t arm = 0; arm < preferences_.size(); ++arm)
      preferences_[arm] -= scaled_advantage * softmax_.probabilities()[arm];
    preferences_[played_arm] += scaled_advantage;
  }

  BeliefSnapshot inspect() const {
    BeliefSnapshot snapshot{.reason = "it was drawn at random",
                            .probabilities = softmax_.probabilities()};
    for (const ArmStatistics& statistics : statistics_)
      snapshot.beliefs.push_back(make_average_belief(statistics));
    return snapshot;
  }

 private:
  double step_size_;
  bool has_baseline_;
  std::vector<double> preferences_;
  ArmStatistics overall_statistics_;
  std::vector<ArmStatistics> statistics_;
  SoftmaxSampler softmax_;
};

// Stochastic gradient ascent on softmax preferences H. The baseline includes the latest reward.
struct Gradient : PolicyDefaults {
  Auto step_size;
  bool has_baseline;

  PolicyDescriptor describe() {
    return {
        {.id = "gradient",
         .title = "Gradient bandit",
         .summary = "Raises its preference for an arm whose reward exceeds the "
                    "baseline b, and lowers the others.",
         .source = "Sutton and Barto, Reinforcement Learning (2018)",
         .formulas = {{.tex = R"(P_a \propto e^{H_a})"},
                      {.tex = R"(H_a \gets H_a + \alpha (x - b)(A_a - P_a))"}}},
        {bind_field(step_size, declare_number("step", "Step size α",
                                              Automatic{"0.1, or 0.1/σ for unbounded rewards"},
                                              {0, 1e6}, {0.01, 4}, "Larger values commit sooner.")),
         bind_field(has_baseline, declare_flag("baseline", "Baseline", true,
                                               "Whether b is the average of all rewards, or 0."))}};
  }

  void resolve(const Problem& problem) { step_size.set_default(0.1 / problem.get_reward_scale()); }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(GradientLearner(problem.arm_count, step_size, has_baseline));
  }
};

}  // namespace

PolicyKind declare_gradient_policy() { return Policies::make_registration<Gradient>(); }

}  // namespace regretlab::finite
