#include "core/families/contextual/finite_adapter.hpp"

#include <utility>
#include <vector>

#include "core/bandit/scenarios/adversarial_scenario.hpp"
#include "core/families/contextual/row_sampler.hpp"

namespace regretlab::contextual {
namespace {

class HiddenContextEnvironment final : public bandit::Environment {
 public:
  HiddenContextEnvironment(std::shared_ptr<const Examples> examples, int arm_count)
      : examples_(std::move(examples)), label_fractions_(arm_count) {
    for (int row_index = 0; row_index < examples_->get_row_count(); ++row_index)
      label_fractions_[examples_->get_label(row_index)] += 1;
    scale_vector(label_fractions_, 1.0 / examples_->get_row_count());
  }

  void start(std::span<const Key> run_keys) override {
    samplers_.clear();
    for (const Key run_key : run_keys)
      samplers_.emplace_back(*examples_, static_cast<int>(label_fractions_.size()), run_key);
  }

  void respond(std::int64_t /*round*/, std::span<const int> arms,
               std::span<double> rewards) override {
    for (std::size_t run_index = 0; run_index < arms.size(); ++run_index) {
      samplers_[run_index].draw_row();
      rewards[run_index] = samplers_[run_index].record_reward(arms[run_index]);
    }
  }

  void reveal_rewards(int run_index, int /*played_arm*/, std::span<double> rewards) override {
    std::ranges::fill(rewards, 0);
    rewards[samplers_[run_index].get_current_label()] = 1;
  }

  std::span<const double> get_totals(Measure measure) const override {
    totals_.clear();
    for (const RowSampler& sampler : samplers_) totals_.push_back(sampler.get_total(measure));
    return totals_;
  }

  std::vector<double> get_means(int /*run_index*/) const override { return label_fractions_; }

  std::unique_ptr<Environment> clone() const override {
    return std::make_unique<HiddenContextEnvironment>(*this);
  }

 private:
  std::shared_ptr<const Examples> examples_;
  Vector label_fractions_;  // Fraction of the rows that have each label.
  std::vector<RowSampler> samplers_;
  mutable Vector totals_;
};

}  // namespace

// The row order is fixed before round 1, like an oblivious adversary's losses.
Plan make_finite_plan(std::shared_ptr<const Examples> examples, const Problem& problem,
                      const Family& family, const Json& policy) {
  const double row_order_bytes = 4.0 * examples->get_row_count();
  Plan plan =
      bandit::AdversarialBandit(
          problem.arm_count, static_cast<std::int64_t>(problem.horizon),
          std::make_shared<HiddenContextEnvironment>(std::move(examples), problem.arm_count), true)
          .make_plan(family, policy);
  plan.bytes_per_run += row_order_bytes;
  return plan;
}

}  // namespace regretlab::contextual
