#include <array>

#include "core/catalogue/script.hpp"
#include "core/families/mdp/policy.hpp"

namespace regretlab::mdp {
namespace {

// Runs custom code, which chooses each action of an episode.
class ScriptAgent final : public Agent {
 public:
  ScriptAgent(std::shared_ptr<const Json> policy, const Problem& problem)
      : Agent(Ties::first),
        policy_(std::move(policy)),
        problem_(problem),
        latest_pair_indices_(problem.episode_length) {}

  void start(Key run_key, const Experience& experience) override {
    JsonBuilder extra_fields;
    extra_fields.set_entry("offers", "state")
        .set_entry("states", problem_.state_count)
        .set_entry("actions", problem_.action_count);
    extra_fields.set_entry("length", problem_.episode_length)
        .set_entry("start", problem_.start_state);
    extra_fields.set_entry("variance", problem_.reward_variance);
    if (problem_.knows_rewards) {
      Matrix rewards(problem_.state_count, problem_.action_count);
      for (int pair_index = 0; pair_index < problem_.get_pair_count(); ++pair_index)
        rewards(pair_index / problem_.action_count, pair_index % problem_.action_count) =
            experience.estimate_reward(pair_index);
      extra_fields.set_entry("rewards", rewards);
    }
    scripts_.emplace_back(
        Program(*policy_, problem_.action_count, problem_.episode_count, extra_fields), run_key);
  }

  bool is_greedy() const override { return false; }

  int act(int step, int state, PolicyRng& /*rng*/, ActionValues& q) override {
    if (step == 0) ++episode_;
    const int action = scripts_.front().choose(episode_, std::array{1.0 * state, 1.0 * step});
    // The code's plan is not visible, so Q marks only the actions taken, for the watch view.
    if (episode_ == 1) std::ranges::fill(q.get_step_values(step), 0);
    q.get_step_values(step)[latest_pair_indices_[step]] = 0;
    latest_pair_indices_[step] = state * problem_.action_count + action;
    q.get_step_values(step)[latest_pair_indices_[step]] = 1;
    return action;
  }

  void learn(std::span<const Transition> trajectory) override {
    for (const Transition& transition : trajectory)
      scripts_.front().learn(transition.pair_index % problem_.action_count, transition.reward,
                             std::array{1.0 * transition.next_state});
  }

  void back_up(const Experience& /*experience*/, IndexRange /*step_range*/, PolicyRng& /*rng*/,
               ActionValues& /*q*/) override {}
  PlanningKind get_planning_kind() const override { return PlanningKind::unknown; }
  std::unique_ptr<Agent> clone() const override { return std::make_unique<ScriptAgent>(*this); }

 private:
  std::shared_ptr<const Json> policy_;
  Problem problem_;
  double episode_ = 0;
  std::vector<int> latest_pair_indices_;  // The latest state-action pair at each step.
  std::vector<Script> scripts_;           // Empty before start(); then holds one element.
};

struct CustomPolicy : ScriptPolicy {
  PolicyDescriptor describe() {
    return describe_as(R"(A = \text{choose}(t, \text{state}, \text{step}))");
  }

  std::unique_ptr<Agent> make(const Problem& problem) const {
    return std::make_unique<ScriptAgent>(policy, problem);
  }
};

}  // namespace

PolicyKind declare_custom_policy() { return Policies::make_registration<CustomPolicy>(); }

}  // namespace regretlab::mdp
