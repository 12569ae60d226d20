#include "core/families/mdp/follower.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/families/mdp/instance.hpp"

namespace regretlab::mdp {
namespace {

// An episode's actions come from one plan, so they are dependent. This class samples plans at the
// start of each episode. At each step, the plans that agree with the custom code's actions so far
// are exchangeable with the code's own plan, and their actions are the samples.
class PosteriorSamplingFollower final : public Follower {
 public:
  PosteriorSamplingFollower(const GroundTruth& truth, std::unique_ptr<Agent> agent, Key run_key)
      : problem_(truth),
        agent_(std::move(agent)),
        experience_{SparseRows(truth.get_pair_count(), truth.branching_factor),
                    Vector(truth.get_pair_count()),
                    {}},
        plans_(Decision::sample_size, ActionValues(truth)) {
    if (!truth.knows_rewards) return;
    Instance instance(truth, truth.is_fixed ? Key(0) : run_key);
    while (!instance.advance_setup()) {
    }
    experience_.known_rewards = instance.model().rewards;
  }

  std::optional<Decision> decide(double /*round*/, VectorView observation, double /*tolerance*/,
                                 Rng& rng) override {
    state_ = static_cast<int>(observation[0]);
    step_ = static_cast<int>(observation[1]);
    if (has_ambiguous_tie_) return std::nullopt;
    if (step_ == 0) sample_plans(rng);

    // The custom code may break a tie in any way. A tie in every plan, as at the last step, is
    // skipped. A tie in only some plans may also be in the code's plan, undetected, so it ends the
    // test of this run.
    Decision decision;
    std::size_t tie_count = 0;
    for (const ActionValues& plan : plans_)
      tie_count += Decision().add_sample(read_values(plan)) ? 0 : 1;
    has_ambiguous_tie_ = tie_count > 0 && tie_count < plans_.size();
    if (tie_count > 0 || agreeing_plans_.empty()) return std::nullopt;
    for (const ActionValues* plan : agreeing_plans_) decision.add_sample(read_values(*plan));
    return decision;
  }

  void learn(int arm, double reward, VectorView observation) override {
    std::erase_if(agreeing_plans_, [&](const ActionValues* plan) {
      const auto values = plan->get_state_values(step_, state_);
      return values[arm] < std::ranges::max(values);
    });
    const Transition transition{.step = step_,
                                .pair_index = state_ * problem_.action_count + arm,
                                .next_state = static_cast<int>(observation[0]),
                                .reward = reward};
    experience_.add_transition(transition);
    agent_->learn({&transition, 1});
  }

 private:
  Vector read_values(const ActionValues& plan) const {
    const auto values = plan.get_state_values(step_, state_);
    return {values.begin(), values.end()};
  }

  void sample_plans(Rng& rng) {
    PolicyRng plan_rng{Key(rng.next_bits())};
    agreeing_plans_.clear();
    for (ActionValues& plan : plans_) {
      for (int first_pair_index = 0; first_pair_index < problem_.get_pair_count();
           first_pair_index += slice_size)
        agent_->prepare(
            experience_,
            {first_pair_index, std::min(first_pair_index + slice_size, problem_.get_pair_count())},
            plan_rng);
      agent_->back_up(experience_, {0, problem_.episode_length}, plan_rng, plan);
      agreeing_plans_.push_back(&plan);
    }
  }

  Problem problem_;
  std::unique_ptr<Agent> agent_;
  Experience experience_;
  std::vector<ActionValues> plans_;
  std::vector<const ActionValues*> agreeing_plans_;
  bool has_ambiguous_tie_ = false;
  int state_ = 0;
  int step_ = 0;
};

}  // namespace

std::unique_ptr<Follower> make_follower(const GroundTruth& truth, std::unique_ptr<Agent> agent,
                                        Key run_key) {
  constexpr double max_plan_entries = 1e5;
  const bool is_posterior_sampling = agent->get_prior() != nullptr &&
                                     agent->get_planning_kind() == Agent::PlanningKind::sampled &&
                                     agent->is_greedy() && !agent->replans_each_step();
  if (!is_posterior_sampling ||
      1.0 * truth.get_pair_count() * truth.episode_length > max_plan_entries)
    return nullptr;
  return std::make_unique<PosteriorSamplingFollower>(truth, std::move(agent), run_key);
}

}  // namespace regretlab::mdp
