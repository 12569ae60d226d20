#include "core/experiment/execution/chunk.hpp"

#include <algorithm>
#include <utility>

#include "core/catalogue/script.hpp"

namespace regretlab {
namespace {

Experiment select_policy(Experiment experiment, int policy_index) {
  experiment.plans = {experiment.plans.at(policy_index)};
  return experiment;
}

}  // namespace

Chunk::Chunk(const Experiment& experiment, int policy_index, std::int64_t first_run,
             std::int64_t end_run)
    : Chunk(select_policy(experiment, policy_index), first_run, end_run, RecordingDetail::totals,
            {}) {}

Chunk::Chunk(Experiment experiment, std::int64_t first_run, std::int64_t end_run,
             RecordingDetail detail, std::optional<int> reference_index)
    : experiment_(std::move(experiment)),
      layout_(*experiment_.scenario, experiment_.horizon, detail),
      logs_(experiment_.plans.size()),
      baseline_(reference_index ? layout_.get_paired_cell_count() : 0),
      first_policy_index_(reference_index.value_or(0)),
      max_batch_size_(end_run - first_run),
      first_run_(first_run),
      end_run_(end_run),
      batch_first_run_(first_run) {
  using Role = Recorder::Role;
  for (const Plan& plan : experiment_.plans) {
    Role role = reference_index ? Role::reference : Role::unpaired;
    if (reference_index && recorders_.size() != first_policy_index_)
      role = experiment_.have_same_settings(recorders_.size(), first_policy_index_)
                 ? Role::duplicate
                 : Role::compared;
    recorders_.emplace_back(layout_, role);
    max_batch_size_ = std::min(max_batch_size_, plan.get_run_batch_size());
    relative_cost_ =
        std::max(relative_cost_, TimeSlice::get_round_cost(*experiment_.scenario, plan));
  }
}

void Chunk::test_decisions(double tolerance) {
  decision_test_ = std::make_unique<DecisionTest>(experiment_.horizon, tolerance);
}

void Chunk::play_rounds(TimeSlice& slice) {
  // Other chunks and replays run between slices, so the guard removes the observer on every exit
  // path.
  const auto uninstall_observer = [](ScriptObserver* /*observer*/) {
    ScriptObserver::installed = nullptr;
  };
  ScriptObserver::installed = get_active_test();
  const std::unique_ptr<ScriptObserver, decltype(uninstall_observer)> guard(
      ScriptObserver::installed);
  try {
    round_ += slice.play_rounds(*simulation_, round_, layout_.rounds[checkpoint_index_] - round_);
  } catch (const ScriptError& error) {
    save_log();
    throw std::runtime_error(error.format_with_location(
        batch_first_run_, experiment_.scenario->get_horizon_unit(), round_ + 1));
  }
}

double Chunk::advance(double budget_ms) {
  TimeSlice slice(budget_ms, relative_cost_ * static_cast<double>(max_batch_size_));
  while (batch_first_run_ < end_run_ && !slice.is_expired()) {
    if (!std::exchange(is_policy_started_, true)) start_policy();
    play_rounds(slice);
    if (round_ == layout_.rounds[checkpoint_index_]) record_checkpoint();
  }
  const std::int64_t rounds_per_run = experiment_.horizon * std::ssize(recorders_);
  const std::int64_t played_round_count =
      static_cast<std::int64_t>(policy_offset_) * experiment_.horizon + round_;
  const std::int64_t remaining_round_count =
      (end_run_ - batch_first_run_) * rounds_per_run - played_round_count * std::ssize(batch_keys_);
  return 1 - static_cast<double>(remaining_round_count) /
                 static_cast<double>((end_run_ - first_run_) * rounds_per_run);
}

Summary Chunk::get_summary() const {
  std::vector<Moments> cells;
  for (const Recorder& recorder : recorders_) recorder.append_cells(cells, layout_);
  return Summary(std::move(cells));
}

void Chunk::start_policy() {
  // Only one policy's state is held at a time.
  if (recorders_.size() > 1) simulation_.reset();
  if (!simulation_) {
    simulation_ = experiment_.plans[get_policy_index()].make_simulation();
    if (layout_.arm_count > 0) simulation_->enable_play_counts();
  }
  batch_keys_.clear();
  const std::int64_t batch_end_run = std::min(end_run_, batch_first_run_ + max_batch_size_);
  for (std::int64_t run_index = batch_first_run_; run_index < batch_end_run; ++run_index)
    batch_keys_.push_back(experiment_.get_run_key(run_index));
  first_script_id_ = Script::get_next_id();
  simulation_->start(batch_keys_);
  if (DecisionTest* test = get_active_test()) {
    const auto& make_follower = experiment_.plans[first_policy_index_].make_follower;
    test->start_run(batch_first_run_, batch_keys_.front(),
                    make_follower ? make_follower(batch_keys_.front()) : nullptr);
  }
}

void Chunk::save_log() {
  if (experiment_.plans[get_policy_index()].is_script)
    logs_[get_policy_index()] = Interpreter::installed->get_log(first_script_id_);
}

void Chunk::record_checkpoint() {
  recorders_[get_policy_index()].record_checkpoint(layout_, *simulation_, checkpoint_index_,
                                                   batch_first_run_, baseline_);
  if (++checkpoint_index_ < layout_.rounds.size()) return;
  if (batch_first_run_ == 0) save_log();
  is_policy_started_ = false;
  round_ = 0;
  checkpoint_index_ = 0;
  if (++policy_offset_ < recorders_.size()) return;
  policy_offset_ = 0;
  batch_first_run_ += std::ssize(batch_keys_);
}

}  // namespace regretlab
