#include "core/families/contextual/simulation.hpp"

#include <utility>

#include "core/families/contextual/frame.hpp"
#include "core/families/contextual/row_sampler.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::contextual {
namespace {

class ContextualRun final : public Run {
 public:
  ContextualRun(std::shared_ptr<const Examples> examples, int arm_count,
                std::unique_ptr<Learner> learner, Key run_key)
      : examples_(std::move(examples)),
        learner_(std::move(learner)),
        rng_(run_key.child(Purpose::policy)),
        row_sampler_(*examples_, arm_count, run_key) {
    learner_->start(run_key);
  }

  void play(std::int64_t first_round, std::int64_t last_round) override {
    const Matrix& contexts = examples_->contexts();
    for (std::int64_t round = first_round; round <= last_round; ++round) {
      const VectorView context = contexts.column(row_sampler_.draw_row());
      arm_ = learner_->choose(static_cast<double>(round), context, rng_);
      learner_->learn(context, arm_, row_sampler_.record_reward(arm_), rng_);
    }
    for (const Measure measure : {Measure::regret, Measure::reward, Measure::mistakes})
      totals[measure] = row_sampler_.get_total(measure);
  }

  void watch_round(std::int64_t round, Json& frame) override {
    learner_->request_inspection();
    play(round, round);
    const int row_index = row_sampler_.get_current_row();
    Vector features(examples_->get_feature_count());
    for (int feature_index = 0; feature_index < examples_->get_feature_count(); ++feature_index)
      features[feature_index] = examples_->get_feature(row_index, feature_index);
    write(ContextualFrame{{},
                          row_index,
                          features,
                          examples_->get_label(row_index),
                          arm_,
                          totals[Measure::reward],
                          row_sampler_.label_counts(),
                          to_vector(learner_->get_estimates()),
                          to_vector(learner_->get_scores())},
          frame);
  }

  std::unique_ptr<Run> clone() const override { return std::make_unique<ContextualRun>(*this); }

 private:
  std::shared_ptr<const Examples> examples_;
  ClonePtr<Learner> learner_;
  Rng rng_;
  RowSampler row_sampler_;
  int arm_ = 0;
};

}  // namespace

std::unique_ptr<Run> start_run(std::shared_ptr<const Examples> examples, int arm_count,
                               std::unique_ptr<Learner> learner, Key run_key) {
  return std::make_unique<ContextualRun>(std::move(examples), arm_count, std::move(learner),
                                         run_key);
}

}  // namespace regretlab::contextual
