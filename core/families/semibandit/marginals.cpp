#include "core/families/semibandit/marginals.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace regretlab::semibandit {

void round_dependently(Vector fractions, Rng& rng, Action& action) {
  const auto is_integral = [](double x) { return x < 1e-12 || x > 1 - 1e-12; };
  // Transfers mass between the one fractional coordinate so far and the next, until one of them is
  // 0 or 1.
  double* pending_fraction = nullptr;
  for (double& current_fraction : fractions) {
    if (is_integral(current_fraction)) continue;
    if (pending_fraction != nullptr) {
      const double max_increase = std::min(1 - *pending_fraction, current_fraction);
      const double max_decrease = std::min(*pending_fraction, 1 - current_fraction);
      const double transfer = rng.uniform() * (max_increase + max_decrease) < max_decrease
                                  ? max_increase
                                  : -max_decrease;
      *pending_fraction += transfer;
      current_fraction -= transfer;
      if (!is_integral(*pending_fraction)) continue;
    }
    pending_fraction = is_integral(current_fraction) ? nullptr : &current_fraction;
  }
  action.clear();
  for (int coordinate = 0; coordinate < std::ssize(fractions); ++coordinate) {
    if (fractions[coordinate] > 0.5) action.push_back(coordinate);
  }
}

// Caps the weights that reach 1 and rescales the others, until no further weight reaches 1.
void project_capped_weights(Vector& weights, int m) {
  for (int capped_count = 0;;) {
    double uncapped_sum = 0;
    for (const double weight : weights)
      uncapped_sum += capped_count > 0 && weight == 1 ? 0 : weight;
    const int previous_count = capped_count;
    for (double& weight : weights) {
      if (previous_count > 0 && weight == 1) continue;
      weight = std::min(1.0, weight / uncapped_sum * (m - previous_count));
      capped_count += weight == 1 ? 1 : 0;
    }
    if (capped_count == previous_count || capped_count >= m) return;
  }
}

void push_weights(const Problem& problem, VectorView costs, Vector& log_sums) {
  log_sums.assign(problem.node_count, -std::numeric_limits<double>::infinity());
  log_sums.back() = 0;
  for (int edge_index = problem.coordinate_count - 1; edge_index >= 0; --edge_index) {
    double& log_sum = log_sums[problem.edges[edge_index].tail];
    const double term = log_sums[problem.edges[edge_index].head] - costs[edge_index];
    log_sum = std::max(log_sum, term) + std::log1p(std::exp(-std::abs(log_sum - term)));
  }
}

void compute_edge_marginals(const Problem& problem, VectorView costs, VectorView log_sums,
                            Vector& marginals) {
  Vector visit_probabilities(problem.node_count);
  visit_probabilities.front() = 1;
  marginals.resize(problem.coordinate_count);
  for (int edge_index = 0; edge_index < problem.coordinate_count; ++edge_index) {
    const auto [tail, head] = problem.edges[edge_index];
    visit_probabilities[head] += marginals[edge_index] =
        visit_probabilities[tail] * std::exp(log_sums[head] - costs[edge_index] - log_sums[tail]);
  }
}

}  // namespace regretlab::semibandit
