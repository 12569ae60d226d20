#include "core/families/semibandit/simulation.hpp"

#include <utility>

#include "core/families/semibandit/frame.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::semibandit {
namespace {

class SemibanditRun final : public Run {
 public:
  SemibanditRun(std::shared_ptr<const Problem> problem,
                std::shared_ptr<const bandit::LossSchedule> losses, const Learner& prototype,
                Key run_key)
      : problem_(std::move(problem)),
        losses_(std::move(losses)),
        learner_(prototype.clone()),
        rng_(run_key.child(Purpose::policy)),
        means_buffer_(problem_->coordinate_count),
        negated_total_losses_(problem_->coordinate_count) {
    learner_->start(run_key);
    for (int coordinate = 0; coordinate < problem_->coordinate_count; ++coordinate)
      noise_rngs_.emplace_back(run_key.child(Purpose::rewards).child(coordinate));
  }

  void play(std::int64_t first_round, std::int64_t last_round) override {
    for (std::int64_t round = first_round; round <= last_round; ++round) {
      learner_->choose(static_cast<double>(round), rng_, action_);
      finish_round(round);
    }
    update_totals();
  }

  void watch_round(std::int64_t round, Json& frame) override {
    learner_->choose(static_cast<double>(round), rng_, action_);
    SemibanditFrame semibandit_frame{{},
                                     learner_->get_marginals(),
                                     learner_->get_estimates(static_cast<double>(round - 1)),
                                     action_};
    finish_round(round);
    update_totals();
    semibandit_frame.losses = observed_losses_;
    semibandit_frame.means = negated_total_losses_;
    scale_vector(semibandit_frame.means, -1 / static_cast<double>(round));
    write(semibandit_frame, frame);
  }

  std::unique_ptr<Run> clone() const override { return std::make_unique<SemibanditRun>(*this); }

 private:
  void finish_round(std::int64_t round) {
    const VectorView means = losses_->get_means(round, means_buffer_);
    observed_losses_.clear();
    for (const int coordinate : action_)
      observed_losses_.push_back(losses_->is_noisy
                                     ? noise_rngs_[coordinate].bernoulli(means[coordinate])
                                     : means[coordinate]);
    incurred_loss_ += sum_over_action(means, action_);
    add_scaled(negated_total_losses_, -1, means);
    learner_->learn(action_, observed_losses_, rng_);
  }

  void update_totals() {
    problem_->actions->maximise(negated_total_losses_, best_action_);
    const double regret = incurred_loss_ + sum_over_action(negated_total_losses_, best_action_);
    // The two sums have different rounding errors, so a relative difference below 1e-12 is set to
    // 0.
    totals[Measure::regret] = std::abs(regret) < 1e-12 * incurred_loss_ ? 0 : regret;
    totals[Measure::work] = learner_->operation_count;
  }

  std::shared_ptr<const Problem> problem_;
  std::shared_ptr<const bandit::LossSchedule> losses_;
  ClonePtr<Learner> learner_;
  PolicyRng rng_;
  std::vector<Rng> noise_rngs_;
  Action action_;
  Action best_action_;
  Vector observed_losses_;
  Vector means_buffer_;
  Vector negated_total_losses_;  // Minus each coordinate's total mean loss.
  double incurred_loss_ = 0;
};

}  // namespace

std::unique_ptr<Run> start_run(std::shared_ptr<const Problem> problem,
                               std::shared_ptr<const bandit::LossSchedule> losses,
                               const Learner& prototype, Key run_key) {
  return std::make_unique<SemibanditRun>(std::move(problem), std::move(losses), prototype, run_key);
}

}  // namespace regretlab::semibandit
