#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/bandit/simulation/batch_simulation.hpp"
#include "core/bandit/stopping/evidence_history.hpp"
#include "core/bandit/stopping/kernels/stopping_screen.hpp"

namespace regretlab::bandit {

// The minimum sample complexity of identifying the best arm, per unit of ln(1/delta), and the
// allocation that attains it.
struct CharacteristicTime {
  double time;
  Vector weights;
};

// Returns nullopt if the best arm is tied.
using TimeSolver = std::function<std::optional<CharacteristicTime>(VectorView means)>;

// A run batch whose policy is the sampling rule for best-arm identification. A run that stops is
// removed from the batch, and afterwards earns the mean of its recommended arm.
class Identification final : public Simulation {
 public:
  Identification(Problem problem, BatchSimulation simulation, StoppingRule prototype_rule,
                 TimeSolver solve_time)
      : problem_(std::move(problem)),
        simulation_(std::move(simulation)),
        prototype_rule_(std::move(prototype_rule)),
        solve_time_(std::move(solve_time)) {}

  void start(std::span<const Key> run_keys) override;
  void play(std::int64_t first_round, std::int64_t last_round) override;
  std::span<const double> get_totals(Measure measure) const override;
  bool has_ended() const override { return has_ended_; }
  void enable_play_counts() override;
  std::span<const double> get_play_counts(int arm) const override;
  void enable_watching() override;
  void watch_round(std::int64_t round, Json& frame) override;
  std::unique_ptr<Simulation> clone() const override;

 private:
  struct RunState {
    Key tie_key;
    Vector means;
    double best_mean;
    // The cached recommendation, and the round for which it was computed.
    mutable int recommended_arm = 0;
    mutable std::int64_t recommendation_round = -1;
    // The run's index in the batch; or, after its removal, the round of removal and its totals at
    // that round.
    int slot;
    std::optional<std::int64_t> removal_round;
    bool has_stopped = false;  // False if the policy's test ended undecided.
    MeasureMap<double> totals;
    Vector play_counts;
  };

  void apply_stopping_rule(std::int64_t round);
  void stop_run(int slot);
  int get_recommendation(const RunState& run) const;
  Search describe_search(const std::vector<int>& arms) const;

  Problem problem_;
  BatchSimulation simulation_;
  StoppingRule prototype_rule_;
  TimeSolver solve_time_;
  std::vector<RunState> runs_;
  // Indexed by slot, for the runs that remain in the batch.
  std::vector<int> run_indices_;
  std::vector<StoppingScreen> screens_;
  std::vector<int> stopping_slots_;
  std::int64_t round_ = 0;
  bool has_ended_ = false;
  bool has_own_rule_ = false;
  int counted_arm_count_ = 0;
  std::optional<EvidenceHistory> history_;
  mutable Vector totals_;
};

}  // namespace regretlab::bandit
