#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/families/finite/algorithms/kernels/batch_index.hpp"
#include "core/families/finite/algorithms/kernels/kernels.hpp"
#include "core/numeric/distributions/divergence_lanes.hpp"

namespace regretlab::finite {
namespace {

struct KlArm : ArmStatistics {
  double average = 0;
  double inverse_count = 0;  // 1/pull_count.
  double pull_term = 0;
  // The index is at least `lower_bound` once the round term has reached `anchor`.
  double lower_bound = 0;
  double anchor = 0;

  bool has_same_statistics(const KlArm& other_arm) const {
    return pull_count == other_arm.pull_count && sum == other_arm.sum;
  }
  double compute_index(double round_term) const {
    return kl_upper(average, (round_term + pull_term) * inverse_count);
  }
  // The derivative of the index with respect to f, where the index equals `q`. The derivative
  // decreases in `q`.
  double compute_slope(double q) const {
    return inverse_count * std::max(0.0, q * (1 - q)) / (q - average);
  }
};

// Makes the same choices as solving for every index, but solves few. After a pull, the arm's index
// is bracketed, for four runs at a time. An index is concave in f, so two lines then bound it in
// all later rounds. The contenders are solved exactly only if the leader's lower bound is below
// another arm's upper bound.
class KlIndex final : public BatchIndexLearner<KlArm> {
 public:
  using BatchIndexLearner::BatchIndexLearner;

  [[gnu::cold]] void start(std::span<const Key> run_keys) override {
    BatchIndexLearner::start(run_keys);
    averages_ = complements_ = max_divergences_ = lows_ = highs_ =
        FloatColumn(static_cast<int>(run_keys.size()), 0.5F);
  }

  void choose(double round, std::span<int> arms) override {
    const double round_term = round_term_ = exploration_.evaluate_round_term(round);
    const auto choose_for_run = [&](int run_index, int leader, double upper_bound,
                                    double second_upper_bound) {
      arms[run_index] = initialising_run_count_ > 0 ? choose_unobserved(run_index) : -1;
      if (arms[run_index] >= 0) return;
      const KlArm& arm = get_arm(run_index, leader);
      const double lower_bound =
          round_term < arm.anchor
              ? arm.average
              : arm.lower_bound + (round_term - arm.anchor) * arm.compute_slope(upper_bound);
      arms[run_index] = lower_bound > second_upper_bound
                            ? leader
                            : resolve_contenders(run_index, leader, lower_bound);
    };
    scores_.for_each_leader(get_run_count(), make_linear_scorer(round_term), choose_for_run);
  }

  void learn(std::span<const int> arms, std::span<const double> rewards) override {
    if (initialising_run_count_ > 0) mark_observed(arms);
    scores_.for_each_slot(arms, [&, round_term = round_term_](int run_index, int slot) {
      KlArm& arm = arms_[slot];
      arm.add_reward(rewards[run_index]);
      arm.average = arm.mean();
      arm.inverse_count = 1 / arm.pull_count;
      arm.pull_term = exploration_.evaluate_pull_term(arm.pull_count);
      // Any positive f gives a valid tangent; at 0 the tangent would be vertical.
      arm.anchor = std::max(round_term, arm.inverse_count - arm.pull_term);
      averages_[run_index] = static_cast<float>(arm.average);
      complements_[run_index] = static_cast<float>(1 - arm.average);
      max_divergences_[run_index] =
          static_cast<float>((arm.anchor + arm.pull_term) * arm.inverse_count);
    });
    bracket_indices();
    scores_.for_each_slot(arms, [this](int run_index, int slot) {
      const double average = arms_[slot].average;
      set_linear_bounds(slot, average + lows_[run_index], average + highs_[run_index]);
    });
  }

  [[gnu::cold]] BeliefSnapshot inspect() const override {
    const auto get_index = [this](int arm) { return get_arm(0, arm).compute_index(round_term_); };
    const auto get_interval = [&](int arm_index) -> ArmBelief {
      const KlArm& arm = get_arm(0, arm_index);
      if (arm.pull_count == 0) return Unknown{};
      return Interval{kl_lower(arm.average, (round_term_ + arm.pull_term) * arm.inverse_count),
                      arm.average, get_index(arm_index)};
    };
    return inspect_arms(arm_count_, !unobserved_arms_.front().empty(), {}, get_interval, get_index);
  }

  [[gnu::cold]] std::unique_ptr<LearnerBatch> clone() const override {
    return std::make_unique<KlIndex>(*this);
  }

 private:
  [[gnu::noinline]] void bracket_indices() {
    for (int first_run = 0; first_run < get_run_count(); first_run += lane_count) {
      const auto [low, high] =
          bracket_kl_upper(averages_.load(first_run), complements_.load(first_run),
                           max_divergences_.load(first_run));
      lows_.store(first_run, low);
      highs_.store(first_run, high);
    }
  }

  // At the arm's anchor, its index lies in [low, high].
  void set_linear_bounds(int slot, double low, double high) {
    constexpr double margin = 0x1p-22;  // Covers the rounding of single precision.
    KlArm& arm = arms_[slot];
    // Only an index that rounds to 1 equals the average.
    const double slope = low > arm.average ? arm.compute_slope(low) : 0;
    arm.lower_bound = low;
    intercepts_[slot] = static_cast<float>(high * (1 + margin) - slope * arm.anchor * (1 - margin));
    slopes_[slot] = static_cast<float>(slope * (1 + margin));
  }

  [[gnu::noinline]] int resolve_contenders(int run_index, int leader, double lower_bound) {
    const KlArm* best_arm = &get_arm(run_index, leader);
    bool are_identical = true;
    contenders_.clear();
    scores_.for_each_at_least(
        run_index, make_linear_scorer(round_term_), static_cast<float>(lower_bound), [&](int arm) {
          contenders_.push_back(arm);
          are_identical = are_identical && get_arm(run_index, arm).has_same_statistics(*best_arm);
        });
    if (are_identical)
      return contenders_[break_tie(static_cast<int>(contenders_.size()), ties_, rngs_[run_index])];
    leaders_.clear();
    leaders_.add_candidate(leader, solve_index(scores_.get_slot(run_index, leader)));
    for (const int arm_index : contenders_) {
      const int slot = scores_.get_slot(run_index, arm_index);
      const KlArm& arm = arms_[slot];
      if (arm_index == leader ||
          intercepts_[slot] + slopes_[slot] * round_term_ < leaders_.best_score())
        continue;
      const double index =
          arm.has_same_statistics(*best_arm) ? leaders_.best_score() : solve_index(slot);
      if (index > leaders_.best_score()) best_arm = &arm;
      leaders_.add_candidate(arm_index, index);
    }
    return leaders_.pick_item(ties_, rngs_[run_index]);
  }

  double solve_index(int slot) {
    KlArm& arm = arms_[slot];
    const double index = arm.compute_index(round_term_);
    if (index > arm.average) {
      arm.anchor = round_term_;
      set_linear_bounds(slot, index, index);
    }
    return index;
  }

  // One entry per run, for the arm that it pulled last.
  FloatColumn averages_{0};
  FloatColumn complements_{0};
  FloatColumn max_divergences_{0};
  FloatColumn lows_{0};
  FloatColumn highs_{0};
  std::vector<int> contenders_;
  Argmax leaders_;
};

}  // namespace

std::unique_ptr<LearnerBatch> make_lazy_kl_kernel(int arm_count,
                                                  const ExplorationFunction& exploration,
                                                  Ties ties) {
  return add_skip_ahead(std::make_unique<KlIndex>(arm_count, exploration, ties),
                        [=] { return make_index_skip_ahead(arm_count, {}, exploration, ties); });
}

}  // namespace regretlab::finite
