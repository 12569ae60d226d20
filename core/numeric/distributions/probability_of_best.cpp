// P(a is best) is the integral of density_a times the product of the other cdfs. Each distribution
// is transformed to a scale on which it is smooth and log-concave. Panel widths follow the
// narrowest distribution with non-negligible density there, so that flat, singular and highly
// concentrated distributions can be combined.
#include <algorithm>
#include <array>
#include <boost/math/quadrature/gauss.hpp>
#include <cmath>
#include <limits>
#include <map>

#include "core/numeric/distributions/densities.hpp"
#include "core/numeric/linalg/dense.hpp"

namespace regretlab {
namespace {

// A distribution is truncated where its log-density is `negligible_drop` below its peak.
constexpr double negligible_drop = 30;

// The Gauss-Legendre quadrature rule on [-1, 1].
struct QuadraturePanel {
  static constexpr int node_count = 10;
  using Rule = boost::math::quadrature::gauss<double, node_count>;

  QuadraturePanel() {
    for (int node_index = 0; node_index < node_count; ++node_index) {
      nodes[node_index] = (node_index % 2 == 0 ? -1 : 1) * Rule::abscissa()[node_index / 2];
      weights[node_index] = Rule::weights()[node_index / 2];
    }
    for (int node_index = 0; node_index < node_count; ++node_index) {
      const auto evaluate_lagrange_basis = [&](double x) {
        double product = 1;
        for (int other_index = 0; other_index < node_count; ++other_index)
          product *= other_index == node_index
                         ? 1
                         : (x - nodes[other_index]) / (nodes[node_index] - nodes[other_index]);
        return product;
      };
      for (int end_index = 0; end_index < node_count; ++end_index)
        partial_sums(end_index, node_index) =
            Rule::integrate(evaluate_lagrange_basis, -1.0, nodes[end_index]);
    }
  }

  std::array<double, node_count> nodes{};
  std::array<double, node_count> weights{};
  // Maps a polynomial's values at the nodes to its integrals from -1 to each node.
  Matrix partial_sums{node_count, node_count};
};

// The arms that have the same distribution.
template <class Density>
struct ArmGroup {
  using Point = Density::Point;

  Density transformed_density;
  double arm_count = 0;
  double low = find_support_end(-1);
  double high = find_support_end(1);
  double probability = 0;  // For each arm in the group.
  // Values at the nodes of the latest panel.
  std::array<double, QuadraturePanel::node_count> masses{};
  std::array<double, QuadraturePanel::node_count> cdfs{};

  double find_support_end(double direction) const {
    double z = transformed_density.mode();
    for (Point point(z); transformed_density.compute_log_density_drop(point) < negligible_drop;
         point = Point(z))
      z = advance_position(z, direction * transformed_density.scale(point));
    return z;
  }

  // Returns z + length, moved by at least one ulp.
  static double advance_position(double z, double length) {
    return std::nextafter(z + length, length * std::numeric_limits<double>::infinity());
  }
};

// Evaluating a cdf is expensive, so each is evaluated only at `start`, and extended by integrating
// the density.
template <class Density>
void add_panel(std::span<ArmGroup<Density>*> active_groups, double start, double end) {
  static const QuadraturePanel panel;
  const double half_width = (end - start) / 2;
  const typename Density::Point start_point(start);
  for (int node_index = 0; node_index < QuadraturePanel::node_count; ++node_index) {
    const typename Density::Point point(start + half_width * (1 + panel.nodes[node_index]));
    for (auto* group : active_groups)
      group->masses[node_index] = half_width * group->transformed_density.density(point);
  }
  std::array<double, QuadraturePanel::node_count> cdf_product = panel.weights;
  for (auto* group : active_groups) {
    multiply(panel.partial_sums, group->masses, group->cdfs);
    const double start_cdf = group->transformed_density.cdf(start_point);
    for (int node_index = 0; double& cdf : group->cdfs) {
      cdf = std::clamp(start_cdf + cdf, std::numeric_limits<double>::min(), 1.0);
      cdf_product[node_index++] *= group->arm_count == 1 ? cdf : std::pow(cdf, group->arm_count);
    }
  }
  for (auto* group : active_groups) {
    for (int node_index = 0; node_index < QuadraturePanel::node_count; ++node_index)
      group->probability +=
          group->masses[node_index] * (cdf_product[node_index] / group->cdfs[node_index]);
  }
}

template <class Density>
bool has_mass_below(std::span<ArmGroup<Density>*> active_groups, double z) {
  const typename Density::Point point(z);
  double log_probability = 0;
  for (const auto* group : active_groups) {
    log_probability += group->arm_count * std::log(group->transformed_density.cdf(point));
    if (log_probability < -negligible_drop) return false;
  }
  return true;
}

template <class Density>
void integrate_groups(std::vector<ArmGroup<Density>*> active_groups) {
  double z = std::ranges::max(active_groups, {}, &ArmGroup<Density>::low)->low;
  for (bool has_mass = false;;) {
    std::erase_if(active_groups, [z](const auto* group) { return group->high <= z; });
    if (active_groups.empty()) return;
    const typename Density::Point point(z);
    double width = std::numeric_limits<double>::infinity();
    for (const auto* group : active_groups)
      width = std::min(width, group->transformed_density.scale(point));
    const double next_z = ArmGroup<Density>::advance_position(z, width);
    // Skips panels below which the maximum has negligible mass; with many arms these extend above
    // the lower end of every single arm's support.
    has_mass = has_mass || has_mass_below<Density>(active_groups, next_z);
    if (has_mass) add_panel<Density>(active_groups, z, next_z);
    z = next_z;
  }
}

template <class Distribution>
std::vector<double> compute_probabilities(std::span<const Distribution> distributions,
                                          auto make_density) {
  using Density = decltype(make_density(distributions.front()));
  std::map<Distribution, ArmGroup<Density>> groups;
  std::vector<ArmGroup<Density>*> active_groups;
  for (const Distribution& distribution : distributions) {
    auto iterator = groups.find(distribution);
    if (iterator == groups.end()) {
      iterator = groups
                     .emplace(distribution,
                              ArmGroup<Density>{.transformed_density = make_density(distribution)})
                     .first;
      active_groups.push_back(&iterator->second);
    }
    iterator->second.arm_count += 1;
  }
  integrate_groups(active_groups);

  double total_probability = 0;
  for (const auto* group : active_groups)
    total_probability += group->arm_count * group->probability;
  std::vector<double> probabilities;
  probabilities.reserve(distributions.size());
  for (const Distribution& distribution : distributions)
    probabilities.push_back(groups.at(distribution).probability / total_probability);
  return probabilities;
}

}  // namespace

std::vector<double> compute_probability_of_best(std::span<const Beta> distributions) {
  return compute_probabilities(distributions,
                               [](Beta distribution) { return LogOddsDensity(distribution); });
}

std::vector<double> compute_probability_of_best(std::span<const Gaussian> distributions) {
  const double centre = std::ranges::max(distributions, {}, &Gaussian::mean).mean;
  return compute_probabilities(distributions, [centre](Gaussian distribution) {
    return GaussianDensity{{.mean = distribution.mean - centre, .variance = distribution.variance}};
  });
}

std::vector<double> compute_probability_of_best(std::span<const Gamma> distributions) {
  return compute_probabilities(distributions,
                               [](Gamma distribution) { return LogGammaDensity{distribution}; });
}

std::vector<double> compute_probability_of_best(std::span<const Student> distributions) {
  const double centre = std::ranges::max(distributions, {}, &Student::centre).centre;
  return compute_probabilities(distributions, [centre](Student distribution) {
    return StudentDensity{
        {distribution.centre - centre, distribution.scale, distribution.degrees_of_freedom}};
  });
}

}  // namespace regretlab
