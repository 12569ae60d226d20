#include "core/families/control/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "core/families/control/frame.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::control {
namespace {

class ControlRun final : public Run {
 public:
  ControlRun(std::shared_ptr<const GroundTruth> truth, std::unique_ptr<Controller> controller,
             Key run_key)
      : truth_(std::move(truth)),
        controller_(std::move(controller)),
        rng_(run_key.child(Purpose::policy)),
        noise_rng_(run_key.child(Purpose::rewards)),
        input_(truth_->system.cols()),
        weighted_input_(input_),
        next_state_(truth_->system.rows()),
        state_history_(truth_->system.rows(), max_displayed_rounds) {}

  void play(std::int64_t first_round, std::int64_t last_round) override {
    for (std::int64_t round = first_round; round <= last_round && !has_ended; ++round)
      play_round(round);
  }

  void watch_round(std::int64_t round, Json& frame) override {
    play(round, round);
    const std::int64_t first_round =
        std::max<std::int64_t>(0, round_count_ + 1 - max_displayed_rounds);
    Matrix state_trajectory(state_history_.rows(),
                            static_cast<int>(round_count_ + 1 - first_round));
    for (int i = 0; i < state_trajectory.cols(); ++i)
      add_scaled(state_trajectory.column(i), 1,
                 state_history_.column(static_cast<int>((first_round + i) % max_displayed_rounds)));
    write(ControlFrame{{},
                       static_cast<double>(round_count_),
                       has_ended,
                       state_trajectory,
                       to_vector(std::span(input_).subspan(next_state_.size())),
                       controller_->epoch_length(),
                       controller_->gain(),
                       truth_->optimal_gain,
                       controller_->get_estimate(),
                       truth_->system,
                       truth_->average_cost},
          frame);
  }

  std::unique_ptr<Run> clone() const override { return std::make_unique<ControlRun>(*this); }

 private:
  static constexpr int max_displayed_rounds = 200;
  static constexpr double divergence_threshold = 1e6;  // In standard deviations of the noise.

  void play_round(std::int64_t round) {
    const auto state = std::span(input_).first(next_state_.size());
    const auto control = std::span(input_).subspan(next_state_.size());
    controller_->choose(static_cast<double>(round), state, rng_, control);

    multiply(truth_->q, state, std::span(weighted_input_).first(state.size()));
    multiply(truth_->r, control, std::span(weighted_input_).last(control.size()));
    const double cost = dot(input_, weighted_input_);
    totals[Measure::cost] += cost;
    totals[Measure::regret] += cost - truth_->average_cost;

    multiply(truth_->system, input_, next_state_);
    for (double& x : next_state_) x += std::sqrt(truth_->variance) * noise_rng_.normal();
    controller_->learn(input_, next_state_);
    std::ranges::copy(next_state_, state.begin());
    std::ranges::copy(
        next_state_, state_history_.column(static_cast<int>(round % max_displayed_rounds)).begin());
    round_count_ = round;
    has_ended = max_abs(next_state_) > divergence_threshold * std::sqrt(truth_->variance);
    totals[Measure::blow_ups] = has_ended ? 1 : 0;
  }

  std::shared_ptr<const GroundTruth> truth_;
  ClonePtr<Controller> controller_;
  Rng rng_;
  Rng noise_rng_;
  Vector input_;  // (x, u).
  Vector weighted_input_;
  Vector next_state_;
  // The state after round t is in column t mod `max_displayed_rounds`.
  Matrix state_history_;
  std::int64_t round_count_ = 0;
};

}  // namespace

std::unique_ptr<Run> start_run(std::shared_ptr<const GroundTruth> truth,
                               std::unique_ptr<Controller> controller, Key run_key) {
  return std::make_unique<ControlRun>(std::move(truth), std::move(controller), run_key);
}

}  // namespace regretlab::control
