#include "core/numeric/distributions/beta_argmax.hpp"

#include <algorithm>
#include <cmath>

namespace regretlab {
namespace {

double compute_log_beta(Beta distribution) {
  return std::lgamma(distribution.alpha) + std::lgamma(distribution.beta) -
         std::lgamma(distribution.alpha + distribution.beta);
}

double draw_beta(Beta distribution, Rng& rng) {
  return rng.beta(distribution.alpha, distribution.beta);
}

}  // namespace

[[gnu::cold]] BetaArgmax::BetaArgmax(const std::vector<Beta>& distributions)
    : items_(distributions.size()),
      sampler_(static_cast<int>(distributions.size()), false),
      draws_below_(static_cast<int>(distributions.size())),
      rates_(static_cast<int>(distributions.size())) {
  for (int item_index = 0; item_index < std::ssize(distributions); ++item_index)
    set_distribution(item_index, distributions[item_index]);
}

void BetaArgmax::set_distribution(int item_index, Beta distribution) {
  items_[item_index].distribution = distribution;
  sampler_.set_shapes(item_index, distribution.alpha, distribution.beta);
  if (items_[item_index].is_direct) return;
  items_[item_index].log_normaliser = compute_log_beta(distribution);
  if (threshold_ < 1) rates_.set_weight(item_index, compute_proposal_rate(item_index));
}

// Returns the tangent of the log-density at the threshold; or, if `tangent_drop` is at most 1, the
// tangent's maximum.
BetaArgmax::Envelope BetaArgmax::compute_envelope(const ItemState& item) const {
  const double success_count = item.distribution.alpha - 1;
  const double failure_count = item.distribution.beta - 1;
  const double log_density =
      success_count * log_threshold_ + failure_count * log_complement_ - item.log_normaliser;
  const double tangent_drop =
      failure_count - success_count * (1 - threshold_) / threshold_;  // From the threshold to 1.
  if (tangent_drop > 1)
    return {.log_height = log_density, .decay = tangent_drop / (1 - threshold_)};
  return {.log_height = log_density + std::max(0.0, -tangent_drop), .decay = 0};
}

// A Poisson process of rate -ln(1 - q) has an event with probability q.
double BetaArgmax::compute_proposal_rate(int item_index) {
  const auto [log_height, decay] = compute_envelope(items_[item_index]);
  const double mass = std::exp(log_height) * (decay > 0 ? 1 / decay : 1 - threshold_);
  // For alpha + beta > 1e6, the rounding error of the log-density makes the envelope unreliable.
  const bool is_concentrated =
      items_[item_index].distribution.alpha + items_[item_index].distribution.beta > 1e6 &&
      mass > 1e-12;
  if (mass < 0.3 && !is_concentrated) return -std::log1p(-mass);
  items_[item_index].is_direct = true;
  direct_items_.push_back(item_index);
  return 0;
}

void BetaArgmax::propose_draw(int item_index, Rng& rng) {
  ItemState& state = items_[item_index];
  if (std::exchange(state.last_proposal_round, round_) == round_) return;
  const auto [log_height, decay] = compute_envelope(state);
  const double log_decrease = decay > 0 ? -std::log(rng.uniform()) : 0;
  const double x =
      threshold_ + (decay > 0 ? log_decrease / decay : rng.uniform() * (1 - threshold_));
  if (x >= 1) return;
  const double log_density = (state.distribution.alpha - 1) * std::log(x) +
                             (state.distribution.beta - 1) * std::log(1 - x) - state.log_normaliser;
  if (std::log(rng.uniform()) < log_density - (log_height - log_decrease))
    draws_above_.emplace_back(x, item_index);
}

void BetaArgmax::draw_above_threshold(PolicyRng& rng) {
  round_ += 1;
  has_drawn_below_ = false;
  latest_threshold_ = threshold_;
  draws_above_.clear();
  for (const int item_index : direct_items_) {
    if (const double x = draw_beta(items_[item_index].distribution, rng); x > threshold_)
      draws_above_.emplace_back(x, item_index);
  }
  for (double remaining_rate = rates_.total(); (remaining_rate += std::log(rng.uniform())) > 0;)
    propose_draw(rates_.draw_index(rng), rng);
}

int BetaArgmax::argmax(Ties ties, PolicyRng& rng) {
  draw_above_threshold(rng);
  const int item_index =
      draws_above_.empty() ? sample_argmax_below(ties, rng) : std::ranges::max(draws_above_).second;
  record_maximum(draws_above_.empty() ? sampler_.to_unit_interval(draws_below_[item_index])
                                      : std::ranges::max(draws_above_).first);
  return item_index;
}

int BetaArgmax::sample_lowered_argmax(const LowerDraw& lower_draw, PolicyRng& rng) {
  draw_above_threshold(rng);
  std::pair best_draw{-1.0, 0};
  const auto consider_draw = [&](double draw, int item_index) {
    if (draw > best_draw.first)
      best_draw = std::max(best_draw, {lower_draw(item_index, draw), item_index});
  };
  std::ranges::sort(draws_above_, std::greater{});
  for (const auto& [draw, item_index] : draws_above_) consider_draw(draw, item_index);
  if (best_draw.first <= threshold_) {
    const auto consider_item_below = [&](int item_index) {
      const double draw = sampler_.to_unit_interval(draws_below_[item_index]);
      if (draw > best_draw.first &&
          !std::ranges::contains(draws_above_, item_index, &std::pair<double, int>::second))
        consider_draw(draw, item_index);
    };
    const int best_item = sample_argmax_below(Ties::random, rng);
    consider_item_below(best_item);
    for (int item_index = 0; item_index < std::ssize(items_); ++item_index) {
      if (item_index != best_item) consider_item_below(item_index);
    }
  }
  record_maximum(best_draw.first);
  return best_draw.second;
}

[[gnu::noinline]] int BetaArgmax::sample_argmax_below(Ties ties, PolicyRng& rng) {
  const Floats threshold_odds(static_cast<float>(threshold_ / (1 - threshold_)));
  const auto item_count = static_cast<float>(items_.size());
  const auto draw_lanes = [&](int first_item) {
    Floats draws = sampler_.draw_odds(first_item, rng);
    // Lanes past the last item have no distribution.
    const auto is_item = Floats(0, 1, 2, 3) + static_cast<float>(first_item) < item_count;
    for (auto exceeds_threshold = is_item & (draws > threshold_odds); xsimd::any(exceeds_threshold);
         exceeds_threshold = is_item & (draws > threshold_odds))
      draws = xsimd::select(exceeds_threshold, sampler_.draw_odds(first_item, rng), draws);
    return draws;
  };
  has_drawn_below_ = true;
  return draws_below_.argmax(draw_lanes, ties, rng);
}

// Sampling all items costs as much as one proposal per six items, which sets the target frequency
// of maxima below the threshold. The next threshold is the mean of the blocks' smallest maxima, or
// the smallest maximum if misses are too frequent. The threshold affects only the cost.
void BetaArgmax::record_maximum(double value) {
  epoch_.block_minimum = std::min(epoch_.block_minimum, value);
  if (value <= threshold_ && ++epoch_.miss_count > 3 + 2 * epoch_.block_count) {
    set_threshold(epoch_.block_minimum);
  } else if (round_ >= epoch_.start_round + (epoch_.block_count + 1) * epoch_.block_length) {
    epoch_.block_minimum_sum += std::exchange(epoch_.block_minimum, 1);
    epoch_.block_count += 1;
    if (round_ >= epoch_.end_round) set_threshold(epoch_.block_minimum_sum / epoch_.block_count);
  }
}

[[gnu::noinline]] void BetaArgmax::set_threshold(double threshold) {
  const auto item_count = static_cast<double>(items_.size());
  epoch_ = {.start_round = round_,
            .end_round = round_ + std::min(round_ / 2, 8 * item_count),
            .block_length = std::max(2.0, std::min(item_count / 6, round_ / 4))};
  threshold_ = std::clamp(threshold, 1e-12, 1 - 1e-12);
  log_threshold_ = std::log(threshold_);
  log_complement_ = std::log1p(-threshold_);
  for (const int item_index : direct_items_) {
    items_[item_index].is_direct = false;
    items_[item_index].log_normaliser = compute_log_beta(items_[item_index].distribution);
  }
  direct_items_.clear();
  rates_.fill_weights([this](int item_index) { return compute_proposal_rate(item_index); });
}

[[gnu::cold]] std::vector<double> BetaArgmax::complete_draws() const {
  std::vector<double> draws(items_.size(), -1);
  for (const auto& [value, item_index] : draws_above_) draws[item_index] = value;
  Rng rng(Key(static_cast<std::uint64_t>(round_)));
  for (int item_index = 0; item_index < std::ssize(draws); ++item_index) {
    if (has_drawn_below_ && draws[item_index] < 0)
      draws[item_index] = sampler_.to_unit_interval(draws_below_[item_index]);
    while (draws[item_index] < 0) {
      if (const double x = draw_beta(items_[item_index].distribution, rng); x <= latest_threshold_)
        draws[item_index] = x;
    }
  }
  return draws;
}

}  // namespace regretlab
