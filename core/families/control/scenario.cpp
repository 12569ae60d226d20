#include "core/families/control/scenario.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/families/control/properties.hpp"
#include "core/families/control/simulation.hpp"

namespace regretlab::control {
namespace {

class ControlScenario final : public Scenario {
 public:
  explicit ControlScenario(GroundTruth truth)
      : truth_(std::make_shared<const GroundTruth>(std::move(truth))) {}

  std::vector<ScenarioMeasure> get_measures() const override {
    return {{Measure::regret, truth_->average_cost},
            {Measure::cost, truth_->average_cost},
            {Measure::blow_ups, 1}};
  }
  double get_relative_cost() const override {
    return 10 + get_input_dimension() * get_input_dimension() * get_input_dimension();
  }

  Json get_properties() const override {
    return serialise(ControlProperties{{.regret_kind = RegretKind::excess}, truth_->average_cost});
  }

  Plan make_plan(const Family& /*family*/, const Json& policy) const override {
    const auto parsed_policy = get_policies().read(policy, *truth_);
    Plan plan = parsed_policy.plan;
    plan.bytes_per_run += get_input_dimension() * (2000 + 100 * get_input_dimension());
    plan.make_simulation = [truth = truth_, parsed_policy] {
      return make_separate_runs(
          [=](Key run_key) { return start_run(truth, parsed_policy.make(*truth), run_key); });
    };
    return plan;
  }

 private:
  double get_input_dimension() const { return truth_->system.cols(); }

  std::shared_ptr<const GroundTruth> truth_;
};

}  // namespace

std::unique_ptr<Scenario> create_scenario(GroundTruth truth) {
  return std::make_unique<ControlScenario>(std::move(truth));
}

}  // namespace regretlab::control
