#include "core/families/finite/algorithms/nonstationary_statistics.hpp"

#include <algorithm>
#include <cmath>

namespace regretlab::finite {
namespace {

// A window longer than the horizon is equivalent to one of the horizon's length.
double clamp_window_length(const Problem& problem, double window_length) {
  return std::min(window_length, problem.horizon);
}

}  // namespace

NonstationaryStatistics::NonstationaryStatistics(int arm_count, std::int64_t window_length,
                                                 double discount_factor)
    : statistics_(arm_count), window_length_(window_length), discount_factor_(discount_factor) {}

NonstationaryStatistics NonstationaryStatistics::make_windowed(const Problem& problem,
                                                               double window_length) {
  return {problem.arm_count, static_cast<std::int64_t>(clamp_window_length(problem, window_length)),
          1};
}

NonstationaryStatistics NonstationaryStatistics::make_discounted(const Problem& problem,
                                                                 double discount_factor) {
  return {problem.arm_count, 0, discount_factor};
}

double NonstationaryStatistics::estimate_window_bytes(const Problem& problem,
                                                      double window_length) {
  return sizeof(Pull) * clamp_window_length(problem, window_length);
}

void NonstationaryStatistics::begin_round(double round, std::vector<int>* evicted_arms) {
  const std::int64_t elapsed_rounds = static_cast<std::int64_t>(round) - round_;
  round_ += elapsed_rounds;
  if (window_length_ > 0) {
    evict_before(round_ - window_length_, evicted_arms);
    return;
  }
  const double decay =
      elapsed_rounds == 1 ? discount_factor_ : std::pow(discount_factor_, elapsed_rounds);
  for (ArmStatistics& statistics : statistics_) {
    // Negligible statistics are reset to 0 before they underflow.
    statistics = statistics.pull_count * decay < 1e-200
                     ? ArmStatistics{}
                     : ArmStatistics{.pull_count = statistics.pull_count * decay,
                                     .sum = statistics.sum * decay};
  }
}

void NonstationaryStatistics::learn(int arm, double reward, std::vector<int>* evicted_arms) {
  ++delivered_count_;
  if (window_length_ == 0) {
    // The weight is divided by `discount_factor_`, since the next begin_round() discounts it and
    // the latest reward must then have weight 1.
    const std::int64_t age = round_ - delivered_count_;
    const double weight = (age == 0 ? 1 : std::pow(discount_factor_, age)) / discount_factor_;
    statistics_[arm].pull_count += weight;
    statistics_[arm].sum += weight * reward;
    return;
  }
  if (pulls_.empty()) pulls_.resize(window_length_);
  evict_before(delivered_count_ + 1 - window_length_, evicted_arms);
  pulls_[delivered_count_ % std::ssize(pulls_)] = {arm, reward};
  statistics_[arm].add_reward(reward);
}

void NonstationaryStatistics::evict_before(std::int64_t round, std::vector<int>* evicted_arms) {
  for (; oldest_round_ < round && oldest_round_ <= delivered_count_; ++oldest_round_) {
    const auto [arm, reward] = pulls_[oldest_round_ % std::ssize(pulls_)];
    ArmStatistics& statistics = statistics_[arm];
    statistics.add_reward(-reward);
    statistics.pull_count -= 2;
    if (statistics.pull_count == 0) statistics = {};
    if (evicted_arms) evicted_arms->push_back(arm);
  }
}

double NonstationaryStatistics::get_effective_round_count() const {
  if (window_length_ > 0) return static_cast<double>(std::min(round_, window_length_));
  double total_pull_count = 0;
  for (const ArmStatistics& statistics : statistics_) total_pull_count += statistics.pull_count;
  return total_pull_count;
}

Parameter make_window_parameter() {
  return {.key = "window",
          .label = "Window W",
          .type = Type::integer,
          .default_value = Automatic{"2√(n ln n), and at least k"},
          .range = {.low = 1, .high = limits::max_horizon},
          .slider_range = {.low = 10, .high = 1e4},
          .help = "The number of most recent rounds whose rewards the policy uses."};
}

double compute_default_window(const Problem& problem) {
  const double n = problem.horizon;
  return std::max<double>(problem.arm_count, std::ceil(2 * std::sqrt(n * std::log(n))));
}

double compute_default_discount(const Problem& problem) {
  return 1 - 1 / (4 * std::sqrt(problem.horizon));
}

Parameter make_discount_parameter() {
  return {
      .key = "discount",
      .label = "Discount γ",
      .default_value = Automatic{"1 − 1/(4√n)"},
      .range = {.low = 1e-6, .high = 1},
      .slider_range = {.low = 0.9, .high = 1},
      .help =
          "In each round, every arm's pull count and reward sum are multiplied by this factor."};
}

}  // namespace regretlab::finite
