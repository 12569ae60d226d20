#include "core/bandit/scenarios/adversarial_scenario.hpp"

#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>

namespace regretlab::bandit {

Json AdversarialBandit::get_properties() const {
  return serialise(ScenarioProperties{.regret_kind = RegretKind::hindsight,
                                      .arm_count = ground_truth_.arm_count});
}

std::unique_ptr<Scenario> make_schedule_scenario(const Json& environment, std::int64_t horizon,
                                                 const LossSchedule& schedule) {
  check_name_count(environment, schedule.column_count);
  return std::make_unique<AdversarialBandit>(schedule.column_count, horizon,
                                             make_oblivious_adversary(schedule), schedule.is_noisy);
}

}  // namespace regretlab::bandit
