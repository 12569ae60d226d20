#include "core/families/structured/structure.hpp"

#include <algorithm>
#include <limits>

namespace regretlab::structured {

int find_best_arm(VectorView means) {
  return static_cast<int>(std::ranges::max_element(means) - means.begin());
}

double Structure::compute_cost(WeightedSample sample, VectorView alternative) const {
  double sum = 0;
  for (int k = 0; k < arm_count_; ++k) {
    if (sample.weights[k] > 0)
      sum += sample.weights[k] * reward_family_.compute_divergence(sample.means[k], alternative[k]);
  }
  return sum;
}

// Consecutive alternatives usually have the same mean for an arm, so each arm's last term is
// cached.
double Structure::compute_bounded_cost(WeightedSample sample, VectorView alternative,
                                       double cost_limit) {
  double sum = 0;
  for (int k = 0; k < arm_count_ && sum <= cost_limit; ++k) {
    auto& [mean, term] = cached_terms_[k];
    if (mean != alternative[k])
      term = sample.weights[k] *
             reward_family_.compute_divergence(sample.means[k], mean = alternative[k]);
    sum += term;
  }
  return sum;
}

double Structure::find_best_response(WeightedSample sample, int arm, Vector& alternative) {
  const double max_weight = std::ranges::max(sample.weights);
  positive_weights_.assign(sample.weights.begin(), sample.weights.end());
  for (double& weight : positive_weights_)
    weight = max_weight > 0 ? std::max(weight, 1e-9 * max_weight) : 1;
  struct {
    WeightedSample sample;
    Vector& best_alternative;
    double min_cost = std::numeric_limits<double>::infinity();
  } search{{sample.means, positive_weights_}, alternative};
  alternative.clear();
  cached_terms_.resize(arm_count_);
  for (int k = 0; k < arm_count_; ++k) cached_terms_[k] = {sample.means[k], 0};
  visit_alternatives(search.sample, arm, [this, &search](VectorView candidate_alternative) {
    const double candidate_cost =
        compute_bounded_cost(search.sample, candidate_alternative, search.min_cost);
    if (candidate_cost < search.min_cost || search.best_alternative.empty()) {
      search.min_cost = candidate_cost;
      search.best_alternative.assign(candidate_alternative.begin(), candidate_alternative.end());
    }
    return search.min_cost;
  });
  if (!alternative.empty()) return compute_cost(sample, alternative);
  alternative.assign(sample.means.begin(), sample.means.end());
  return search.min_cost;
}

int Structure::find_challenger(VectorView means, int arm) const {
  int challenger = -1;
  for (int k = 0; k < arm_count_; ++k) {
    if (!are_equivalent(k, arm) && (challenger < 0 || means[k] > means[challenger])) challenger = k;
  }
  return challenger;
}

// Every vector of M is an alternative to at least one of any two arms.
void Structure::project(WeightedSample sample, Vector& projection) {
  const double first_cost = find_best_response(sample, 0, projection);
  if (arm_count_ == 1) return;
  Vector second_alternative;
  if (find_best_response(sample, 1, second_alternative) < first_cost)
    projection = second_alternative;
}

}  // namespace regretlab::structured
