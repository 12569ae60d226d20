#pragma once

#include <array>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "core/bandit/learners/policy.hpp"
#include "core/families/finite/policy.hpp"
#include "tests/core/support.hpp"

namespace regretlab::testing {

inline Traits get_traits(const bandit::Problem& problem) {
  if (problem.is_bounded()) return {bandit::bounded};
  return {problem.is_gaussian() ? bandit::gaussian : bandit::positive, bandit::unbounded};
}

inline bandit::Policies::Policy read_finite_policy(const Json& policy,
                                                   const bandit::Problem& problem) {
  bandit::GroundTruth ground_truth{problem};
  ground_truth.moments.resize(problem.arm_count);
  return read_policy(finite::get_policies(), policy, ground_truth, get_traits(problem),
                     problem.arm_count);
}

// One run of a finite-armed policy, with feedback supplied by the test.
class SingleRunLearner {
 public:
  SingleRunLearner(const Json& policy, const bandit::Problem& problem, std::uint64_t run_index = 0)
      : SingleRunLearner(read_finite_policy(policy, problem).make(problem), run_index) {}

  explicit SingleRunLearner(std::unique_ptr<bandit::LearnerBatch> learners,
                            std::uint64_t run_index = 0)
      : learners_(std::move(learners)) {
    learners_->start(std::array{Key(run_index)});
  }

  int choose(double round) {
    std::array<int, 1> chosen_arms{};
    learners_->choose(round, chosen_arms);
    return chosen_arms.front();
  }

  void learn(int arm, double reward, int repeat_count = 1) {
    for (int i = 0; i < repeat_count; ++i) learners_->learn(std::array{arm}, std::array{reward});
  }

  bandit::LearnerBatch& learners() { return *learners_; }
  bandit::BeliefSnapshot inspect() const { return learners_->inspect(); }

 private:
  std::unique_ptr<bandit::LearnerBatch> learners_;
};

}  // namespace regretlab::testing
