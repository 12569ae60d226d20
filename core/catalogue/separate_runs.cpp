#include "core/catalogue/separate_runs.hpp"

#include <utility>
#include <vector>

namespace regretlab {
namespace {

class SeparateRuns final : public Simulation {
 public:
  explicit SeparateRuns(RunFactory make_run) : make_run_(std::move(make_run)) {}

  void enable_watching() override { is_watched_ = true; }

  void start(std::span<const Key> run_keys) override {
    runs_.clear();
    for (const Key run_key : run_keys) runs_.push_back(make_run_(run_key));
    if (is_watched_) runs_.front()->enable_watching();
  }

  void play(std::int64_t first_round, std::int64_t last_round) override {
    runs_.front()->play_all(runs_, first_round, last_round);
  }

  bool run_partial_step() override { return std::ranges::all_of(runs_, &Run::run_partial_step); }

  std::span<const double> get_totals(Measure measure) const override {
    totals_.resize(runs_.size());
    double* total = totals_.data();
    for (const auto& run : runs_) *total++ = run->totals[measure];
    return totals_;
  }

  bool has_ended() const override { return std::ranges::all_of(runs_, &Run::has_ended); }

  void watch_round(std::int64_t round, Json& frame) override {
    runs_.front()->watch_round(round, frame);
    runs_.front()->play_all(std::span(runs_).subspan(1), round, round);
  }

  std::unique_ptr<Simulation> clone() const override {
    auto simulation_copy = std::make_unique<SeparateRuns>(make_run_);
    simulation_copy->is_watched_ = is_watched_;
    for (const auto& run : runs_) simulation_copy->runs_.push_back(run->clone());

    return simulation_copy;
  }

 private:
  RunFactory make_run_;
  std::vector<std::unique_ptr<Run>> runs_;
  bool is_watched_ = false;
  mutable Vector totals_;
};

}  // namespace

std::unique_ptr<Simulation> make_separate_runs(RunFactory make_run) {
  return std::make_unique<SeparateRuns>(std::move(make_run));
}

}  // namespace regretlab
