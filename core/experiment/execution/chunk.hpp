#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/experiment/document.hpp"
#include "core/experiment/execution/decision_test.hpp"
#include "core/experiment/execution/recorder.hpp"
#include "core/experiment/execution/summary.hpp"
#include "core/experiment/execution/time_slice.hpp"

namespace regretlab {

// Simulates runs `first_run` to `end_run` - 1 of one or more policies, in time slices. Each run
// batch is simulated for every policy, the reference first, so that differences are paired.
class Chunk {
 public:
  // Simulates only the policy at `policy_index`.
  Chunk(const Experiment& experiment, int policy_index, std::int64_t first_run,
        std::int64_t end_run);

  // Simulates every policy.
  Chunk(Experiment experiment, std::int64_t first_run, std::int64_t end_run, RecordingDetail detail,
        std::optional<int> reference_index);

  // Enables testing of the custom code's choices against the reference. Call before advance(); the
  // experiment's policies must be the reference and that code.
  void test_decisions(double tolerance);
  // Null unless test_decisions() was called.
  const DecisionTest* decision_test() const { return decision_test_.get(); }

  // Simulates for about `budget_ms`, and returns the fraction completed: exactly 1 at the end.
  double advance(double budget_ms);

  // Returns the cells of all policies, concatenated. Complete once advance() has returned 1.
  Summary get_summary() const;

  const std::vector<Recorder>& recorders() const { return recorders_; }

  // The output of a policy's code in the run that failed, or otherwise in run 0.
  const std::string& get_log(int policy_index) const { return logs_[policy_index]; }

 private:
  std::size_t get_policy_index() const {
    return (first_policy_index_ + policy_offset_) % recorders_.size();
  }
  // Null while the reference policy is being simulated.
  DecisionTest* get_active_test() const {
    return policy_offset_ > 0 ? decision_test_.get() : nullptr;
  }
  void play_rounds(TimeSlice& slice);
  void start_policy();
  void record_checkpoint();
  void save_log();

  Experiment experiment_;
  RecordLayout layout_;
  std::vector<Recorder> recorders_;
  std::vector<std::string> logs_;
  std::unique_ptr<DecisionTest> decision_test_;
  Recorder::Baseline baseline_;
  std::size_t first_policy_index_;
  std::int64_t max_batch_size_;
  double relative_cost_ = 0;
  std::int64_t first_run_;
  std::int64_t end_run_;

  std::unique_ptr<Simulation> simulation_;
  std::int64_t batch_first_run_;
  std::vector<Key> batch_keys_;
  std::size_t policy_offset_ = 0;
  bool is_policy_started_ = false;
  int first_script_id_ = 0;  // First script opened by the current policy.
  std::int64_t round_ = 0;
  std::size_t checkpoint_index_ = 0;
};

}  // namespace regretlab
