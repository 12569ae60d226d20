#include "core/families/contextual/scenario.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/families/contextual/finite_adapter.hpp"
#include "core/families/contextual/simulation.hpp"

namespace regretlab::contextual {
namespace {

class LabelledScenario final : public Scenario {
 public:
  LabelledScenario(GroundTruth truth, std::shared_ptr<const Examples> examples)
      : examples_(std::move(examples)), truth_(truth) {}

  std::vector<ScenarioMeasure> get_measures() const override {
    const double reward_range = truth_.arm_count > 1 ? 1 : 0;
    return {{Measure::regret, reward_range},
            {Measure::reward, reward_range},
            {Measure::mistakes, reward_range}};
  }

  // The last term is the cost of initialising each run's permutation of all rows.
  double get_relative_cost() const override {
    return 5 + count_model_entries() / 20 + examples_->get_row_count() / truth_.horizon / 20;
  }

  Json get_properties() const override {
    return serialise(
        ScenarioProperties{.regret_kind = RegretKind::hindsight, .arm_count = truth_.arm_count});
  }

  Plan make_plan(const Family& family, const Json& policy) const override {
    if (family.name == "finite") return make_finite_plan(examples_, truth_, family, policy);
    auto parsed_policy = get_policies().read(policy, truth_);
    Plan plan = parsed_policy.plan;
    plan.bytes_per_run += 8 * count_model_entries() + 4.0 * examples_->get_row_count();
    plan.make_follower = [problem = Problem(truth_), parsed_policy](Key /*run_key*/) {
      return parsed_policy.make_plain(problem)->create_follower();
    };
    plan.make_simulation = [examples = examples_, problem = Problem(truth_), parsed_policy] {
      return make_separate_runs([=](Key run_key) {
        return start_run(examples, problem.arm_count, parsed_policy.make(problem), run_key);
      });
    };
    return plan;
  }

 private:
  double count_model_entries() const {
    return truth_.arm_count * (truth_.dimension + 4.0) * truth_.dimension;
  }

  std::shared_ptr<const Examples> examples_;
  GroundTruth truth_;
};

}  // namespace

std::unique_ptr<Scenario> create_scenario(GroundTruth truth,
                                          std::shared_ptr<const Examples> examples) {
  return std::make_unique<LabelledScenario>(truth, std::move(examples));
}

}  // namespace regretlab::contextual
