#include "core/numeric/distributions/perturbation.hpp"

#include <boost/math/quadrature/gauss.hpp>
#include <utility>

#include "core/numeric/distributions/distributions.hpp"

namespace regretlab {
namespace {

// Returns the cdf F and the reversed hazard rate f/F at `z`.
std::pair<double, double> compute_cdf_and_hazard(Perturbation noise, double z) {
  if (noise == Perturbation::gumbel) return {std::exp(-std::exp(-z)), std::exp(-z)};
  if (noise == Perturbation::frechet) {
    if (z <= 0) return {0, 0};
    return {std::exp(-1 / (z * z)), 2 / (z * z * z)};
  }
  if (noise == Perturbation::laplace) {
    const double tail = std::exp(-std::abs(z)) / 2;
    if (z < 0) return {tail, 1};
    return {1 - tail, tail / (1 - tail)};
  }
  const Gaussian normal{.mean = 0, .variance = 1};
  const double cdf = normal.cdf(z);
  return {cdf, cdf > 0 ? normal.density(z) / cdf : 0};
}

}  // namespace

// The maximum score z has cdf G = prod F(z + cost), and item a attains it with density G f(z +
// cost_a)/F(z + cost_a). Quadrature panels widen with |z|, and end at the kinks of the Laplace
// density if there are at most 32; with more, each kink has little effect.
[[gnu::cold]] std::vector<double> compute_leader_probabilities(Perturbation noise,
                                                               std::span<const double> costs) {
  using QuadratureRule = boost::math::quadrature::gauss<double, 10>;
  std::vector<double> probabilities(costs.size());
  std::vector<double> hazards(costs.size());
  const auto compute_max_cdf = [&](double z) {
    double cdf_product = 1;
    for (std::size_t item_index = 0; item_index < costs.size(); ++item_index) {
      const auto [cdf, hazard] = compute_cdf_and_hazard(noise, z + costs[item_index]);
      cdf_product *= cdf;
      hazards[item_index] = hazard;
    }
    return cdf_product;
  };
  const bool has_kinks = noise == Perturbation::laplace && costs.size() <= 32;
  for (double low = -30, covered_mass = 0; covered_mass < 1 - 1e-11 && low < 1e7;) {
    double high = low + (1 + std::abs(low)) / 5;
    for (const double cost : costs) {
      if (has_kinks && -cost > low) high = std::min(high, -cost);
    }
    covered_mass = compute_max_cdf(high);
    const double half_width = (high - low) / 2;
    for (std::size_t node_index = 0;
         covered_mass > 1e-14 && node_index < 2 * QuadratureRule::weights().size(); ++node_index) {
      const double offset =
          (node_index % 2 == 0 ? 1 : -1) * QuadratureRule::abscissa()[node_index / 2];
      const double weight = half_width * QuadratureRule::weights()[node_index / 2] *
                            compute_max_cdf(low + half_width * (1 + offset));
      for (std::size_t item_index = 0; item_index < costs.size(); ++item_index)
        probabilities[item_index] += weight * hazards[item_index];
    }
    low = high;
  }
  return probabilities;
}

}  // namespace regretlab
