#include "core/families/online/simulation.hpp"

#include <cmath>
#include <utility>

#include "core/families/online/frame.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::online {
namespace {

constexpr std::size_t max_history_points = 400;

class OnlineRun final : public Run {
 public:
  OnlineRun(const Problem& problem, std::shared_ptr<const bandit::LossSchedule> losses,
            std::unique_ptr<Learner> learner, Key run_key)
      : problem_(problem),
        losses_(std::move(losses)),
        learner_(std::move(learner)),
        noise_rng_(run_key.child(Purpose::rewards)),
        loss_(problem.dimension),
        total_loss_(loss_),
        best_point_(loss_) {}

  void enable_watching() override { append_history_point(0, history_); }

  void play(std::int64_t first_round, std::int64_t last_round) override {
    for (std::int64_t round = first_round; round <= last_round; ++round) {
      const VectorView means = losses_->get_means(round, loss_);
      for (std::size_t i = 0; i < loss_.size(); ++i)
        loss_[i] = losses_->is_noisy ? 2 * noise_rng_.bernoulli((1 + means[i]) / 2) - 1 : means[i];
      incurred_loss_ += dot(learner_->get_point(), loss_);
      add_scaled(total_loss_, 1, loss_);
      learner_->learn(loss_);
      if (!history_.rounds.empty() && round % history_stride_ == 0) record_history(round);
    }
    totals[Measure::regret] = compute_regret();
  }

  void watch_round(std::int64_t round, Json& frame) override {
    OnlineFrame online_frame = history_;
    online_frame.point = to_vector(learner_->get_point());
    play(round, round);
    append_history_point(round, online_frame);
    online_frame.set = problem_.set_kind;
    online_frame.loss = loss_;
    online_frame.paid = dot(online_frame.point, loss_);
    online_frame.next = to_vector(learner_->get_point());
    online_frame.best = best_point_;
    write(online_frame, frame);
  }

  std::unique_ptr<Run> clone() const override { return std::make_unique<OnlineRun>(*this); }

 private:
  // In each block, the best fixed point is the unit vector opposite to the total loss.
  double compute_regret() {
    const int block_size = problem_.get_block_size();
    for (int block_start = 0; block_start < problem_.dimension; block_start += block_size) {
      const VectorView block = VectorView(total_loss_).subspan(block_start, block_size);
      const double block_norm = std::sqrt(dot(block, block));
      for (int i = 0; i < block_size; ++i)
        best_point_[block_start + i] = block_norm > 0 ? -block[i] / block_norm : 0;
    }
    return incurred_loss_ - dot(best_point_, total_loss_);
  }

  void append_history_point(std::int64_t round, OnlineFrame& frame) {
    const VectorView point = learner_->get_point();
    frame.rounds.push_back(static_cast<double>(round));
    frame.across.push_back(point[0]);
    frame.up.push_back(point.size() > 1 ? point[1] : 0);
    frame.terms.append_terms(learner_->get_divergence_term(), learner_->get_stability_term(),
                             compute_regret());
  }

  // When the history exceeds `max_history_points`, drops every second point and doubles
  // `history_stride_`.
  void record_history(std::int64_t round) {
    append_history_point(round, history_);
    if (history_.rounds.size() <= max_history_points) return;
    for (Vector* curve :
         {&history_.rounds, &history_.across, &history_.up, &history_.terms.divergence,
          &history_.terms.stability, &history_.terms.regret}) {
      for (std::size_t index = 1; index <= max_history_points / 2; ++index)
        (*curve)[index] = (*curve)[2 * index];
      curve->resize(max_history_points / 2 + 1);
    }
    history_stride_ *= 2;
  }

  Problem problem_;
  std::shared_ptr<const bandit::LossSchedule> losses_;
  ClonePtr<Learner> learner_;
  Rng noise_rng_;
  Vector loss_;
  Vector total_loss_;
  Vector best_point_;
  double incurred_loss_ = 0;
  OnlineFrame history_{};  // Only the curves are set, and only in a watched run.
  std::int64_t history_stride_ = 1;
};

}  // namespace

std::unique_ptr<Run> start_run(const Problem& problem,
                               std::shared_ptr<const bandit::LossSchedule> losses,
                               std::unique_ptr<Learner> learner, Key run_key) {
  return std::make_unique<OnlineRun>(problem, std::move(losses), std::move(learner), run_key);
}

}  // namespace regretlab::online
