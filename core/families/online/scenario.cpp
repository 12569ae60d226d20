#include "core/families/online/scenario.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/families/online/simulation.hpp"

namespace regretlab::online {
namespace {

class LinearLossScenario final : public Scenario {
 public:
  LinearLossScenario(GroundTruth truth, std::shared_ptr<const bandit::LossSchedule> losses)
      : losses_(std::move(losses)), truth_(truth) {}

  std::vector<ScenarioMeasure> get_measures() const override {
    return {{Measure::regret, losses_->is_noisy ? 2.0 : 0.0}};
  }
  double get_relative_cost() const override { return 3.0 + truth_.dimension; }

  Json get_properties() const override {
    return serialise(
        ScenarioProperties{.regret_kind = RegretKind::hindsight, .dimension = truth_.dimension});
  }

  Plan make_plan(const Family& /*family*/, const Json& policy) const override {
    const auto parsed_policy = get_policies().read(policy, truth_);
    Plan plan = parsed_policy.plan;
    plan.bytes_per_run += 500 + 40.0 * truth_.dimension;
    plan.make_simulation = [problem = Problem(truth_), losses = losses_, parsed_policy] {
      return make_separate_runs([=](Key run_key) {
        return start_run(problem, losses, parsed_policy.make(problem), run_key);
      });
    };
    return plan;
  }

 private:
  std::shared_ptr<const bandit::LossSchedule> losses_;
  GroundTruth truth_;
};

}  // namespace

std::unique_ptr<Scenario> create_scenario(GroundTruth truth,
                                          std::shared_ptr<const bandit::LossSchedule> losses) {
  return std::make_unique<LinearLossScenario>(truth, std::move(losses));
}

}  // namespace regretlab::online
