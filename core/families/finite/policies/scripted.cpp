#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

class ScriptedLearner {
 public:
  ScriptedLearner(int arm_count, const std::vector<double>& scripted_arms)
      : scripted_arms_(std::make_shared<const std::vector<double>>(scripted_arms)),
        statistics_(arm_count) {}

  int choose(double round, PolicyRng& rng) {
    is_listed_ = round <= static_cast<double>(scripted_arms_->size());
    if (!is_listed_) return rng.uniform_int(static_cast<int>(statistics_.size()));
    return static_cast<int>((*scripted_arms_)[static_cast<std::size_t>(round) - 1]) - 1;
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) { statistics_[arm].add_reward(reward); }

  BeliefSnapshot inspect() const {
    BeliefSnapshot snapshot{.reason = is_listed_ ? "it is next on the list"
                                                 : "the list is over, so it plays at random"};
    for (const ArmStatistics& statistics : statistics_)
      snapshot.beliefs.push_back(make_average_belief(statistics));
    return snapshot;
  }

 private:
  std::shared_ptr<const std::vector<double>> scripted_arms_;
  std::vector<ArmStatistics> statistics_;
  bool is_listed_ = false;
};

// Plays the listed arms in order, then uniformly at random. Evaluates a user's choices with the
// same random numbers as the policies.
struct Scripted : PolicyDefaults {
  std::vector<double> scripted_arms;

  PolicyDescriptor describe() {
    return {{.id = "scripted",
             .title = "Your own plays",
             .summary = "Plays a list of arms in order, regardless of their rewards, and at random "
                        "once the list ends.",
             .formulas = {{.tex = R"(A_t = \text{plays}_t)"}}},
            {bind_field(scripted_arms, {.key = "plays",
                                        .label = "Plays",
                                        .type = Type::numbers,
                                        .default_value = Omitted{},
                                        .range = {.low = 1, .high = limits::max_arm_count},
                                        .help = "An arm for each round, counting arms from 1."})}};
  }

  void resolve(const Problem& problem) const {
    for (std::size_t round = 0; round < scripted_arms.size(); ++round) {
      if (scripted_arms[round] <= problem.arm_count &&
          scripted_arms[round] == std::trunc(scripted_arms[round]))
        continue;
      throw InputError("plays" + format_subscript(round),
                       "must be an arm from 1 to " + to_text(problem.arm_count) + ", not " +
                           to_text(scripted_arms[round]));
    }
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(ScriptedLearner(problem.arm_count, scripted_arms));
  }
};

}  // namespace

PolicyKind declare_scripted_policy() { return Policies::make_registration<Scripted>(); }

}  // namespace regretlab::finite
