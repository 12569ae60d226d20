#include <bit>
#include <utility>
#include <vector>

#include "core/families/finite/algorithms/kernels/batch_index.hpp"
#include "core/families/finite/algorithms/kernels/kernels.hpp"

namespace regretlab::finite {
namespace {

// Rewards are relative to a centre near the best mean, so that a large common offset loses no
// precision.
struct CentredStatistics {
  double pull_count = 0;
  double sum = 0;
};

// An index is stored as mean + width * common term, where only the common term changes with the
// round. If the exploration function has both terms, the square root of their sum replaces the
// common term.
class SqrtIndex final : public BatchIndexLearner<CentredStatistics> {
 public:
  SqrtIndex(int arm_count, double scale, ExplorationFunction exploration, Ties ties)
      : BatchIndexLearner(arm_count, std::move(exploration), ties), scale_(scale) {}

  [[gnu::cold]] void start(std::span<const Key> run_keys) override {
    BatchIndexLearner::start(run_keys);
    pull_terms_ = slopes_;
    centres_.assign(run_keys.size(), 0);
    update_count_ = 0;
    next_recentre_count_ = arm_count_;
  }

  void choose(double round, std::span<int> arms) override {
    round_term_ = exploration_.evaluate_round_term(round);
    const auto linear_scorer =
        make_linear_scorer(exploration_.round_term ? std::sqrt(round_term_) : 1);
    if (scores_.is_interleaved() && initialising_run_count_ == 0 && !has_both_terms())
      return scores_.argmax_interleaved(linear_scorer, ties_, rngs_, arms);
    for (int run_index = 0; int& arm : arms) arm = choose_unobserved(run_index++);
    if (!has_both_terms()) return scores_.argmax_undecided(linear_scorer, ties_, rngs_, arms);
    const auto compute_indices = [this, round_term = static_cast<float>(round_term_)](int slot) {
      const Floats exploration = xsimd::max(round_term + pull_terms_.load(slot), Floats(0));
      return intercepts_.load(slot) + slopes_.load(slot) * xsimd::sqrt(exploration);
    };
    scores_.argmax_undecided(compute_indices, ties_, rngs_, arms);
  }

  void learn(std::span<const int> arms, std::span<const double> rewards) override {
    if (initialising_run_count_ > 0) [[unlikely]] {
      mark_observed(arms);
    }
    // No arm has more pulls than there have been updates.
    if (std::ssize(*pull_term_table_) <= std::min(update_count_ + 1, max_table_size)) [[unlikely]] {
      pull_term_table_->push_back(
          compute_pull_terms(static_cast<double>(pull_term_table_->size())));
    }
    // Adding 2^52 puts the count in the low bits, which is faster than a checked conversion.
    const auto get_tabulated_terms = [table = pull_term_table_->data()](double pull_count) {
      return table[static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(pull_count + 0x1p52))];
    };
    if (update_count_ < max_table_size && !has_both_terms()) {
      update_arms<false>(arms, rewards, get_tabulated_terms);
    } else {
      update_arms<true>(
          arms, rewards,
          [&, table_size = static_cast<double>(pull_term_table_->size())](double pull_count) {
            return pull_count < table_size ? get_tabulated_terms(pull_count)
                                           : compute_pull_terms(pull_count);
          });
    }
    if (++update_count_ == next_recentre_count_) [[unlikely]] {
      recentre_sums();
    }
  }

  [[gnu::cold]] BeliefSnapshot inspect() const override {
    const auto get_statistics = [this](int arm) {
      const auto [pull_count, sum] = get_arm(0, arm);
      return ArmStatistics{pull_count, sum + pull_count * centres_.front()};
    };
    const auto compute_index = [&](int arm) {
      const double pull_count = get_statistics(arm).pull_count;
      return get_statistics(arm).mean() +
             std::sqrt(scale_ * (round_term_ + exploration_.evaluate_pull_term(pull_count)) /
                       pull_count);
    };
    return inspect_arms(
        arm_count_, !unobserved_arms_.front().empty(), {},
        [&](int arm) { return make_symmetric_interval(get_statistics(arm), compute_index(arm)); },
        compute_index);
  }

  [[gnu::cold]] std::unique_ptr<LearnerBatch> clone() const override {
    return std::make_unique<SqrtIndex>(*this);
  }

  [[gnu::cold]] void deactivate_run(int run_index) override {
    scores_.copy_run(get_run_count() - 1, run_index, pull_terms_);
    remove_run(centres_, run_index);
    BatchIndexLearner::deactivate_run(run_index);
  }

 private:
  // The terms that depend only on an arm's pull count. All runs share one table of them, up to
  // max_table_size.
  struct PullTerms {
    float width;
    float exploration;
  };
  static constexpr std::int64_t max_table_size = 1 << 17;

  bool has_both_terms() const { return exploration_.round_term && exploration_.pull_term; }

  PullTerms compute_pull_terms(double pull_count) const {
    const double exploration = exploration_.pull_term ? exploration_.pull_term(pull_count) : 1;
    const double squared_width =
        scale_ * (exploration_.round_term ? 1 : std::max(exploration, 0.0)) / pull_count;
    return {.width = std::sqrt(static_cast<float>(squared_width)),
            .exploration = static_cast<float>(exploration)};
  }

  template <bool StoresPullTerm>
  [[gnu::noinline]] void update_arms(std::span<const int> arms, std::span<const double> rewards,
                                     auto get_pull_terms) {
    CentredStatistics* const slot_statistics = arms_.data();
    float* const means = intercepts_.data();
    float* const widths = slopes_.data();
    const double* const centres = centres_.data();
    scores_.for_each_slot(arms, [&](int run_index, int slot) {
      CentredStatistics& statistics = slot_statistics[slot];
      statistics = {statistics.pull_count + 1,
                    statistics.sum + (rewards[run_index] - centres[run_index])};
      means[slot] = static_cast<float>(statistics.sum / statistics.pull_count);
      const PullTerms terms = get_pull_terms(statistics.pull_count);
      widths[slot] = terms.width;
      if constexpr (StoresPullTerm) pull_terms_[slot] = terms.exploration;
    });
  }

  // Called each time the number of rewards doubles. Centres lie on a grid, so that sums of 0s and
  // 1s stay exact and equal counts tie.
  [[gnu::noinline]] void recentre_sums() {
    next_recentre_count_ *= 2;
    for (int run_index = 0; run_index < get_run_count(); ++run_index) {
      const auto for_each_observed = [&](auto visit) {
        for (int arm = 0; arm < arm_count_; ++arm) {
          if (const int slot = scores_.get_slot(run_index, arm); arms_[slot].pull_count > 0)
            visit(arms_[slot], slot);
        }
      };
      double best_mean = std::numeric_limits<double>::lowest();
      for_each_observed([&](const CentredStatistics& arm, int) {
        best_mean = std::max(best_mean, arm.sum / arm.pull_count);
      });
      const double centre = std::rint((centres_[run_index] + best_mean) * 0x1p26) * 0x1p-26;
      const double shift = centre - std::exchange(centres_[run_index], centre);
      for_each_observed([&](CentredStatistics& arm, int slot) {
        arm.sum -= arm.pull_count * shift;
        intercepts_[slot] = static_cast<float>(arm.sum / arm.pull_count);
      });
    }
  }

  double scale_;
  FloatColumn pull_terms_{0};
  std::shared_ptr<std::vector<PullTerms>> pull_term_table_ =
      std::make_shared<std::vector<PullTerms>>(1);
  std::vector<double> centres_;
  std::int64_t update_count_ = 0;
  std::int64_t next_recentre_count_ = 0;
};

}  // namespace

std::unique_ptr<LearnerBatch> make_sqrt_index_kernel(int arm_count, double scale,
                                                     const ExplorationFunction& exploration,
                                                     Ties ties) {
  return add_skip_ahead(std::make_unique<SqrtIndex>(arm_count, scale, exploration, ties), [=] {
    return make_index_skip_ahead(arm_count, RewardFamily::make_gaussian(scale / 2), exploration,
                                 ties);
  });
}

}  // namespace regretlab::finite
