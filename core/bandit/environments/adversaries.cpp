#include "core/bandit/environments/adversaries.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::bandit {
namespace {

// Accumulates regret and reward, and no other measure.
class Adversary : public Environment {
 public:
  std::span<const double> get_totals(Measure measure) const final {
    if (measure != Measure::regret) return total_rewards_;
    for (int run_index = 0; run_index < std::ssize(total_losses_); ++run_index)
      regret_[run_index] = total_losses_[run_index] - std::ranges::min(get_arm_losses(run_index));
    return regret_;
  }

 protected:
  virtual VectorView get_arm_losses(int run_index) const = 0;

  void reset_totals(std::size_t run_count) {
    for (Vector* totals : {&total_losses_, &regret_, &total_rewards_}) totals->assign(run_count, 0);
  }

  // Adds a loss to the totals of `run_index`, and returns the reward 1 - loss.
  double record_loss(int run_index, double mean_loss, double loss) {
    total_losses_[run_index] += mean_loss;
    total_rewards_[run_index] += 1 - loss;
    return 1 - loss;
  }

 private:
  Vector total_losses_;
  Vector total_rewards_;
  mutable Vector regret_;
};

class ObliviousAdversary final : public Adversary {
 public:
  explicit ObliviousAdversary(LossSchedule schedule)
      : schedule_(std::move(schedule)), current_means_(schedule_.column_count) {}

  void start(std::span<const Key> run_keys) override {
    reset_totals(run_keys.size());
    arm_losses_.assign(schedule_.column_count, 0);
    reward_keys_.clear();
    for (const Key run_key : run_keys) reward_keys_.push_back(run_key.child(Purpose::rewards));
  }

  void respond(std::int64_t round, std::span<const int> arms, std::span<double> rewards) override {
    round_ = round;
    const VectorView means = schedule_.get_means(round, current_means_);
    for (int arm = 0; arm < schedule_.column_count; ++arm)
      arm_losses_[arm] += current_means_[arm] = means[arm];
    for (int run_index = 0; run_index < std::ssize(arms); ++run_index)
      rewards[run_index] = record_loss(run_index, current_means_[arms[run_index]],
                                       get_loss(run_index, arms[run_index]));
  }

  void reveal_rewards(int run_index, int /*played_arm*/, std::span<double> rewards) override {
    for (int arm = 0; arm < schedule_.column_count; ++arm)
      rewards[arm] = 1 - get_loss(run_index, arm);
  }

  [[gnu::cold]] Vector get_means(int /*run*/) const override {
    Vector rewards(current_means_.size(), 1);
    add_scaled(rewards, -1, current_means_);
    return rewards;
  }

  [[gnu::cold]] std::unique_ptr<Environment> clone() const override {
    return std::make_unique<ObliviousAdversary>(*this);
  }

 private:
  VectorView get_arm_losses(int /*run*/) const override { return arm_losses_; }

  double get_loss(int run_index, int arm) const {
    if (!schedule_.is_noisy) return current_means_[arm];
    return Rng(reward_keys_[run_index].child(round_ * schedule_.column_count + arm))
        .bernoulli(current_means_[arm]);
  }

  LossSchedule schedule_;
  std::int64_t round_ = 0;
  Vector current_means_;
  Vector arm_losses_;
  std::vector<Key> reward_keys_;
};

class MimickingAdversary final : public Adversary {
 public:
  MimickingAdversary(int arm_count, std::unique_ptr<LearnerBatch> policy_copy)
      : policy_copy_(std::move(policy_copy)), losses_(arm_count) {}

  [[gnu::cold]] void start(std::span<const Key> run_keys) override {
    reset_totals(run_keys.size());
    std::vector<Key> copy_keys(run_keys.begin(), run_keys.end());
    for (Key& key : copy_keys) key = key.child(Purpose::instance);
    policy_copy_->start(copy_keys);
    has_full_feedback_ = policy_copy_->has_full_feedback();
    predicted_arms_.resize(run_keys.size());
    zero_rewards_.assign(run_keys.size(), 0);
    arm_losses_ = Matrix(static_cast<int>(losses_.size()), static_cast<int>(run_keys.size()));
  }

  void respond(std::int64_t round, std::span<const int> arms, std::span<double> rewards) override {
    policy_copy_->choose(static_cast<double>(round), predicted_arms_);
    policy_copy_->learn(predicted_arms_, zero_rewards_);
    for (int run_index = 0; run_index < std::ssize(arms); ++run_index) {
      const int predicted_arm = predicted_arms_[run_index];
      const double loss = arms[run_index] == predicted_arm ? 1 : 0;
      rewards[run_index] = record_loss(run_index, loss, loss);
      arm_losses_(predicted_arm, run_index) += 1;
      if (!has_full_feedback_) continue;
      losses_[predicted_arm] = 1;
      policy_copy_->observe(run_index, losses_);
      losses_[predicted_arm] = 0;
    }
  }

  void reveal_rewards(int run_index, int /*played_arm*/, std::span<double> rewards) override {
    std::ranges::fill(rewards, 1);
    rewards[predicted_arms_[run_index]] = 0;
  }

  [[gnu::cold]] Vector get_means(int /*run*/) const override {
    Vector rewards(losses_.size(), 1);
    rewards[predicted_arms_.front()] = 0;
    return rewards;
  }

  [[gnu::cold]] std::unique_ptr<Environment> clone() const override {
    return std::make_unique<MimickingAdversary>(*this);
  }

 private:
  VectorView get_arm_losses(int run_index) const override { return arm_losses_.column(run_index); }

  ClonePtr<LearnerBatch> policy_copy_;
  bool has_full_feedback_ = false;
  std::vector<int> predicted_arms_;
  Vector zero_rewards_;
  Vector losses_;  // All 0 between calls.
  Matrix arm_losses_;
};

}  // namespace

std::unique_ptr<Environment> make_oblivious_adversary(LossSchedule schedule) {
  return std::make_unique<ObliviousAdversary>(std::move(schedule));
}

std::unique_ptr<Environment> make_mimicking_adversary(int arm_count,
                                                      std::unique_ptr<LearnerBatch> policy_copy) {
  return std::make_unique<MimickingAdversary>(arm_count, std::move(policy_copy));
}

}  // namespace regretlab::bandit
