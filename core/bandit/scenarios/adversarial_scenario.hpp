#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/bandit/environments/adversaries.hpp"
#include "core/bandit/scenarios/scenario.hpp"

namespace regretlab::bandit {

// Regret is against the best arm in hindsight.
class AdversarialBandit : public Bandit {
 public:
  AdversarialBandit(int arm_count, std::int64_t horizon,
                    std::shared_ptr<const Environment> adversary, bool is_noisy)
      : Bandit({{.arm_count = arm_count, .horizon = static_cast<double>(horizon)}},
               std::move(adversary)),
        value_range_(is_noisy ? 1 : 0) {
    ground_truth_.is_stationary = false;
    ground_truth_.is_adversarial = true;
  }

  std::vector<ScenarioMeasure> get_measures() const override {
    return {{Measure::regret, value_range_}, {Measure::reward, value_range_}};
  }
  Json get_properties() const override;

 private:
  double value_range_;
};

// Creates the scenario of a validated environment whose losses are fixed before play.
std::unique_ptr<Scenario> make_schedule_scenario(const Json& environment, std::int64_t horizon,
                                                 const LossSchedule& schedule);

}  // namespace regretlab::bandit
