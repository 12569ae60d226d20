#include "core/families/structured/algorithms/saddle_point.hpp"

namespace regretlab::structured {

SaddlePointLearner::SaddlePointLearner(std::shared_ptr<Structure> structure, Player player,
                                       Settings settings)
    : history_(std::move(structure), settings.ties),
      player_(player),
      settings_(settings),
      exploit_rule_(settings.subtracts_projection_cost),
      tracker_(history_.get_arm_count()),
      games_(history_.get_arm_count(), {.exploration_level = compute_exploration_level(0),
                                        .arm_learner = AdaHedge(history_.get_arm_count())}),
      lower_bounds_(history_.get_arm_count()),
      upper_bounds_(history_.get_arm_count()),
      gaps_(history_.get_arm_count()) {}

// The automatic slack grows with the other arms' pulls, as in KL-UCB+. With small gaps, the policy
// would otherwise explore in a constant fraction of the rounds for a long time.
double SaddlePointLearner::compute_threshold(RoundLogarithms logarithms) const {
  return logarithms.log_t - (settings_.slack.is_specified()
                                 ? settings_.slack * logarithms.log_log_t
                                 : std::max(1.5 * logarithms.log_log_t, log_other_pulls_));
}

bandit::SkipInterval SaddlePointLearner::get_skip_interval(int arm, double round) const {
  // From round 100 onwards the threshold is non-decreasing.
  if (!is_exploiting_ || round < 100) return {arm};
  bandit::SkipInterval interval = exploit_rule_.get_skip_interval(history_);
  while (interval.round_count > 1 &&
         compute_threshold(round + static_cast<double>(interval.round_count)) >=
             exploit_rule_.evidence_floor())
    interval.round_count /= 2;
  return interval;
}

int SaddlePointLearner::choose(RoundLogarithms logarithms, PolicyRng& rng) {
  threshold_ = compute_threshold(logarithms);
  is_exploiting_ = false;
  if (history_.has_unobserved_arms()) return history_.choose_unobserved_arm(rng);
  if (const auto leader = exploit_rule_.find_confident_leader(history_, threshold_)) {
    is_exploiting_ = true;
    return history_.record_exploitation(*leader,
                                        "the evidence that it is the best exceeds the threshold");
  }
  const RewardFamily& reward_family = history_.structure().reward_family();
  const auto get_index = [&](int k) {
    std::optional<double>& cached_index = games_[k].cached_index;
    if (!cached_index)
      cached_index =
          reward_family.get_upper_bound(history_.means()[k], compute_divergence_radius(k, k));
    return *cached_index;
  };
  candidate_arm_ = history_.argmax(get_index, rng);
  update_intervals();
  Game& game = games_[candidate_arm_];
  const int arm =
      player_ == Player::k ? step_arm_learner(game, rng) : step_alternative_learner(game, rng);
  game.exploration_level = compute_exploration_level(++game.step_count);
  game.cached_index.reset();
  return history_.record_exploration(arm,
                                     "the evidence is too weak, and a step of the game picks it");
}

void SaddlePointLearner::learn(int arm, double reward, PolicyRng& /*rng*/) {
  bandit::ArmStatistics statistics = history_.get_statistics(arm);
  statistics.add_reward(reward);
  learn_all(arm, statistics);
}

void SaddlePointLearner::learn_all(int arm, const bandit::ArmStatistics& statistics) {
  history_.set_statistics(arm, statistics);
  exploit_rule_.record_pull(arm);
  games_[arm].cached_index.reset();
  if (arm == most_pulled_arm_) return;
  const Vector& pulls = history_.pulls();
  if (pulls[arm] > pulls[most_pulled_arm_]) most_pulled_arm_ = arm;
  double other_pulls = -pulls[most_pulled_arm_];
  for (const double pull_count : pulls) other_pulls += pull_count;
  log_other_pulls_ = std::log(std::max(1.0, other_pulls / (history_.get_arm_count() - 1)));
}

// beta(n) = optimism (l + ln(1 + l)), where l = ln(n + 2).
double SaddlePointLearner::compute_exploration_level(double step_count) const {
  const double l = std::log(step_count + 2);
  return settings_.optimism * (l + std::log1p(l));
}

void SaddlePointLearner::update_intervals() {
  const RewardFamily& reward_family = history_.structure().reward_family();
  epsilon_ = settings_.gap_floor *
             std::sqrt(reward_family.variance / std::sqrt(games_[candidate_arm_].step_count + 1));
  for (int k = 0; k < history_.get_arm_count(); ++k) {
    const double radius = compute_divergence_radius(candidate_arm_, k);
    lower_bounds_[k] = reward_family.get_lower_bound(history_.means()[k], radius);
    upper_bounds_[k] = reward_family.get_upper_bound(history_.means()[k], radius);
  }
}

double SaddlePointLearner::compute_gap(int arm, double mean) const {
  return arm == candidate_arm_ ? epsilon_
                               : std::max(epsilon_, upper_bounds_[candidate_arm_] - mean);
}

// The maximum evidence per unit of regret over the arm's interval. The ratio is quasi-convex on
// each side of the gap's kink, so three points suffice.
double SaddlePointLearner::compute_optimistic_yield(
    int arm, const std::function<double(double)>& compute_divergence) const {
  const auto compute_yield = [&](double mean) {
    return compute_divergence(mean) / compute_gap(arm, mean);
  };
  const double kink = upper_bounds_[candidate_arm_] - epsilon_;
  const bool has_kink = kink > lower_bounds_[arm] && kink < upper_bounds_[arm];
  return std::max({0.0, compute_yield(lower_bounds_[arm]), compute_yield(upper_bounds_[arm]),
                   has_kink ? compute_yield(kink) : 0});
}

int SaddlePointLearner::step_arm_learner(Game& game, Rng& rng) {
  Structure& structure = history_.structure();
  for (int k = 0; k < history_.get_arm_count(); ++k) gaps_[k] = compute_gap(k, upper_bounds_[k]);
  compute_pull_proportions(game.arm_learner.weights(), gaps_, proportions_);
  scratch_ = proportions_;
  if (settings_.evidence_basis == EvidenceBasis::pulls) add_scaled(scratch_, 1, history_.pulls());
  structure.reward_family().scale_by_precision(scratch_);
  structure.find_best_response({history_.means(), scratch_}, candidate_arm_, alternative_);

  const double step_regret = dot(proportions_, gaps_);
  for (int k = 0; k < history_.get_arm_count(); ++k) {
    const auto compute_divergence = [&](double mean) {
      return structure.reward_family().compute_information(k, mean, alternative_[k]);
    };
    scratch_[k] = -step_regret * compute_optimistic_yield(k, std::cref(compute_divergence));
  }
  game.arm_learner.apply_discount(settings_.discount_factor);
  game.arm_learner.learn(scratch_);
  return tracker_.choose_arm(proportions_, settings_.ties, rng);
}

int SaddlePointLearner::step_alternative_learner(Game& game, Rng& rng) {
  Structure& structure = history_.structure();
  AlternativeLearner& learner = game.alternative_learner;
  learner.collect_alternatives(structure, history_.get_sample(), candidate_arm_);
  learner.hedge.apply_discount(settings_.discount_factor);
  if (settings_.evidence_basis == EvidenceBasis::pulls)
    learner.hedge.set_total_losses(
        learner.compute_costs(structure.reward_family(), history_.get_sample()));
  const auto compute_yield = [&](int k) {
    const auto compute_divergence = [&](double mean) {
      return learner.compute_expected_divergence(structure.reward_family(), k, mean);
    };
    return compute_optimistic_yield(k, std::cref(compute_divergence));
  };
  const int arm = history_.argmax(std::cref(compute_yield), rng);
  learner.learn(structure.reward_family(), arm, history_.means()[arm]);
  return arm;
}

PolicyDescriptor SaddlePointLearner::Settings::describe_as(KindMetadata metadata) {
  metadata.source = source;
  metadata.formulas.insert(
      metadata.formulas.begin(),
      {{R"(\text{exploit if } \max A - \min A > \ln t - s \ln\ln t)"},
       {R"(A_i = \min_{\lambda \in \mathrm{Alt}(i)} \textstyle\sum_a T_a\, d(\hat\mu_a, \lambda_a))"}});
  return {
      metadata,
      {bind_field(slack,
                  declare_number("slack", "Slack s",
                                 Automatic{"the larger of 1.5 and the logarithm of the "
                                           "competing arms' average pulls divided by ln ln t"},
                                 {.low = 0, .high = 2}, {.low = 0, .high = 2},
                                 "Lowers the threshold by this many times ln ln t.")),
       bind_field(optimism, declare_number("optimism", "Optimism", 0.1, {.low = 0, .high = 100},
                                           {.low = 0, .high = 2},
                                           "Scales the exploration level of each confidence "
                                           "interval, l + ln(1 + l), where l = ln(steps + 2).")),
       bind_field(
           gap_floor,
           declare_number(
               "gapFloor", "Gap floor", 0.2, {.low = 1e-6, .high = 100}, {.low = 0.001, .high = 10},
               "Every gap is treated as at least this many standard deviations, divided by "
               "the fourth root of the number of steps.")),
       bind_field(discount_factor,
                  declare_number("memory", "Memory", 0.95, {0, 1}, {0, 1},
                                 "The factor by which AdaHedge discounts its past losses "
                                 "at each step. The cited talk uses 1.")),
       bind_field(
           evidence_basis,
           declare_choice(
               "ledger", "Ledger", {"pulls", "steps"},
               "Whether alternatives are scored by all pulls so far or, as in the cited talk, by "
               "the game's own steps.")),
       bind_field(ties, make_ties_parameter())}};
}

}  // namespace regretlab::structured
