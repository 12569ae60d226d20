#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "core/bandit/environments/environment.hpp"
#include "core/bandit/learners/policy.hpp"
#include "core/bandit/scenarios/properties.hpp"
#include "core/bandit/simulation/identification.hpp"

namespace regretlab::bandit {

// A finite-armed scenario.
class Bandit : public Scenario {
 public:
  Bandit(GroundTruth ground_truth, std::shared_ptr<const Environment> environment)
      : ground_truth_(std::move(ground_truth)), environment_(std::move(environment)) {}

  void set_goal(const Goal& goal) override;
  std::vector<ScenarioMeasure> get_measures() const override;
  double get_relative_cost() const override { return 1 + ground_truth_.arm_count / 10.0; }
  Json get_properties() const override;
  std::vector<Bound> compute_bounds() const override;
  std::optional<double> estimate_stopping_time() const override;
  int get_counted_arm_count() const override;
  Plan make_plan(const Family& family, const Json& policy) const override;

 protected:
  BanditProperties compute_properties() const;

  // Adds the scenario's memory cost and simulation factory to the `plan` of a policy that stores
  // O(1) values per arm.
  Plan complete_plan(Plan plan, std::function<std::unique_ptr<LearnerBatch>()> make_learners) const;

  // Switches a completed `plan` to skip-ahead if its kernel supports that and it is faster.
  // `make_kernel` returns null if there is no kernel.
  Plan apply_skip_ahead(Plan plan,
                        const std::function<std::unique_ptr<LearnerBatch>()>& make_kernel) const;

  // Under an identification goal, a structured scenario overrides these. By default there is no
  // oracle.
  virtual std::optional<Oracle> make_oracle() const { return std::nullopt; }
  virtual TimeSolver make_time_solver() const;

  GroundTruth ground_truth_;

 private:
  std::optional<CharacteristicTime> compute_characteristic_time() const;
  double compute_sample_lower_bound(const CharacteristicTime& characteristic_time) const;

  std::shared_ptr<const Environment> environment_;
};

}  // namespace regretlab::bandit
