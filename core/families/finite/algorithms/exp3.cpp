#include "core/families/finite/algorithms/exp3.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/bandit/learners/exponential_weights.hpp"
#include "core/catalogue/follower.hpp"
#include "core/families/finite/algorithms/ftrl.hpp"

namespace regretlab::finite {
namespace {

// The rule in its textbook form, against which custom code is tested.
// In double precision, unlike the policy's kernel, because dividing by P amplifies rounding errors:
// an update multiplies an error in the totals by at most 1 + η loss (1 - P) / P. Two correct
// programs therefore diverge in a long run, so the test of a run ends at `max_amplification`.
class ExponentialWeightsFollower final : public Follower {
 public:
  ExponentialWeightsFollower(int arm_count, double eta, double gamma)
      : eta_(eta), gamma_(gamma), losses_(arm_count), probabilities_(arm_count) {}

  std::optional<Decision> decide(double /*round*/, VectorView /*round_input*/, double /*tolerance*/,
                                 Rng& /*rng*/) override {
    if (!(amplification_ <= max_amplification)) return std::nullopt;
    const double min_loss = std::ranges::min(losses_);
    std::ranges::transform(losses_, probabilities_.begin(),
                           [&](double loss) { return std::exp(eta_ * (min_loss - loss)); });
    const double total_weight = std::accumulate(probabilities_.begin(), probabilities_.end(), 0.0);
    for (double& probability : probabilities_) probability /= total_weight;
    return Decision{.probabilities = probabilities_};
  }

  void learn(int arm, double reward, VectorView /*observation*/) override {
    const double loss_estimate = (1 - reward) / (probabilities_[arm] + gamma_);
    losses_[arm] += loss_estimate;
    amplification_ *= 1 + eta_ * loss_estimate * (1 - probabilities_[arm]);
  }

 private:
  static constexpr double max_amplification = 1e9;

  double eta_;
  double gamma_;
  Vector losses_;
  Vector probabilities_;
  double amplification_ = 1;
};

// Exp3 as FTRL with the negentropy potential, whose sum tree makes a round O(log k).
class Exp3Learner : public FtrlLearner<ExponentialWeights> {
 public:
  static constexpr std::array abilities{Ability::round_term, Ability::preparation,
                                        Ability::loss_estimation, Ability::decision_test};

  Exp3Learner(int arm_count, Feedback feedback, double eta, double gamma)
      : FtrlLearner(ExponentialWeights(arm_count), arm_count, feedback, Potential::negentropy, eta,
                    gamma) {}

  std::unique_ptr<Follower> create_follower() const {
    if (losses_.feedback() == Feedback::full) return nullptr;
    return std::make_unique<ExponentialWeightsFollower>(static_cast<int>(losses_.totals().size()),
                                                        eta_, gamma_);
  }
};

}  // namespace

double compute_exp3_rate(const Problem& problem, Feedback feedback) {
  const double n = problem.horizon;
  return feedback == Feedback::full ? std::sqrt(8 * std::log(problem.arm_count) / n)
                                    : compute_exponential_rate(problem, problem.arm_count);
}

Bound compute_exp3_bound(const Problem& problem, Feedback feedback) {
  const double n = problem.horizon;
  const double k = problem.arm_count;
  return feedback == Feedback::full
             ? make_tuned_bound("√(n ln(k)/2)", problem, std::sqrt(n * std::log(k) / 2))
             : make_tuned_bound("√(2nk ln k)", problem, std::sqrt(2 * n * k * std::log(k)));
}

std::unique_ptr<LearnerBatch> create_exp3_learners(int arm_count, Feedback feedback, double eta,
                                                   double gamma) {
  return make_learner_batch(Exp3Learner(arm_count, feedback, eta, gamma));
}

}  // namespace regretlab::finite
