#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "core/families/finite/algorithms/loss_estimates.hpp"

namespace regretlab::finite {

// Follow the regularised leader (FTRL).
// Samples arms with the probabilities P that minimise eta <P, L> + F(P) for the estimated losses L;
// `Weights` computes P. Without `eta` the rate is 1/sqrt(t). The importance weight of arm a is
// 1 / (P(a) + gamma).
template <class Weights>
class FtrlLearner {
 public:
  static constexpr std::array abilities{Ability::round_term, Ability::preparation,
                                        Ability::loss_estimation};

  FtrlLearner(Weights weights, int arm_count, Feedback feedback, Potential potential,
              std::optional<double> eta, double gamma)
      : potential_(potential),
        is_anytime_(!eta),
        eta_(eta.value_or(1)),
        gamma_(gamma),
        losses_(arm_count, feedback),
        weights_(std::move(weights)) {}

  double compute_round_term(double round) const {
    return is_anytime_ ? 1 / std::sqrt(round) : eta_;
  }

  bool prepare(double eta) { return weights_.refine(losses_.totals(), eta); }

  int choose(double eta, PolicyRng& rng) {
    eta_ = eta;
    const auto [arm, probability] = weights_.draw(rng);
    losses_.push_weight(1 / (probability + gamma_));
    return arm;
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) {
    losses_.learn(arm, reward);
    if (reward != 1) weights_.update_arm(losses_.totals(), eta_, arm);
  }

  [[gnu::cold]] void observe(std::span<const double> losses) {
    losses_.observe(losses);
    weights_.reset(losses_.totals(), eta_);
  }

  BeliefSnapshot inspect() const { return losses_.inspect("it was drawn at random"); }

  FtrlState get_ftrl_state() const {
    return {.total_losses = losses_.totals(),
            .feedback = losses_.feedback(),
            .eta = eta_,
            .potential = potential_};
  }

 protected:
  Potential potential_;
  bool is_anytime_;
  double eta_;
  double gamma_;
  LossEstimates losses_;
  Weights weights_;
};

}  // namespace regretlab::finite
