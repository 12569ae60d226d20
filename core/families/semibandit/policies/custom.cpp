#include <algorithm>

#include "core/bandit/learners/script_learner.hpp"
#include "core/families/semibandit/policy.hpp"

namespace regretlab::semibandit {
namespace {

constexpr std::string_view example_code = R"(function create({ arms, oracle, random }) {
  return {
    choose(t) {
      return oracle(Array.from(
        { length: arms }, random.normal));
    },
    learn(action, losses) {},
  };
}
)";

// Runs custom code, which receives the action set's oracle and returns a complete action.
class ScriptSemibanditLearner final : public Learner {
 public:
  ScriptSemibanditLearner(Program program, const Problem& problem)
      : program_(std::move(program)),
        actions_(problem.actions),
        statistics_(problem.coordinate_count) {}

  void start(Key run_key) override {
    scripts_.emplace_back(program_, run_key, [actions = actions_](VectorView costs) {
      Vector scores(costs.begin(), costs.end());
      scale_vector(scores, -1);
      Action best_action;
      actions->maximise(scores, best_action);
      return best_action;
    });
  }

  void choose(double round, PolicyRng& /*rng*/, Action& action) override {
    action = scripts_.front().choose_set(round);
    // With score 1 inside the returned set and -1 outside, the oracle returns that set if and only
    // if it is a valid action.
    Vector scores(statistics_.size(), -1);
    for (const int coordinate : action) scores[coordinate] = 1;
    Action best_action;
    actions_->maximise(scores, best_action);
    if (best_action.size() == action.size() &&
        sum_over_action(scores, best_action) == static_cast<double>(best_action.size()))
      return;
    std::string coordinate_list;
    for (const int coordinate : action) {
      if (coordinate_list.size() < 80)
        coordinate_list += (coordinate_list.empty() ? "" : ", ") + std::to_string(coordinate);
    }
    throw ScriptError("choose() returned [" + coordinate_list +
                      (coordinate_list.size() < 80 ? "" : ", …") +
                      "], which is not one of this problem's actions");
  }

  void learn(const Action& action, VectorView losses, PolicyRng& /*rng*/) override {
    scripts_.front().learn(0, 0, losses);
    for (std::size_t index = 0; index < action.size(); ++index)
      statistics_[action[index]].add_reward(losses[index]);
  }

  Vector get_marginals() const override {
    return bandit::inspect_script(scripts_.front()).probabilities;
  }

  Vector get_estimates(double /*round_count*/) const override {
    Vector means = bandit::get_belief_centres(bandit::inspect_script(scripts_.front()));
    if (!means.empty()) return means;
    for (const bandit::ArmStatistics& statistics : statistics_)
      means.push_back(statistics.pull_count > 0 ? statistics.mean() : 0);
    return means;
  }

  std::unique_ptr<Learner> clone() const override {
    return std::make_unique<ScriptSemibanditLearner>(*this);
  }

 private:
  Program program_;
  std::shared_ptr<ActionSet> actions_;
  std::vector<bandit::ArmStatistics> statistics_;
  std::vector<Script> scripts_;  // Empty before start(); then holds one element.
};

struct CustomPolicy : ScriptPolicy {
  PolicyDescriptor describe() { return describe_as(R"(A_t = \text{choose}(t))", example_code); }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    JsonBuilder extra_fields;
    extra_fields.set_entry("offers", "oracle").set_entry("m", problem.m);
    Matrix edges(static_cast<int>(problem.edges.size()), 2);
    for (int edge_index = 0; edge_index < edges.rows(); ++edge_index) {
      edges(edge_index, 0) = problem.edges[edge_index].tail;
      edges(edge_index, 1) = problem.edges[edge_index].head;
    }
    if (!edges.empty())
      extra_fields.set_entry("nodes", problem.node_count).set_entry("edges", edges);
    return std::make_unique<ScriptSemibanditLearner>(
        Program(*policy, problem.coordinate_count, problem.horizon, extra_fields), problem);
  }
};

}  // namespace

PolicyKind declare_custom_policy() { return Policies::make_registration<CustomPolicy>(); }

}  // namespace regretlab::semibandit
