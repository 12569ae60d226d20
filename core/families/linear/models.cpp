#include "core/families/linear/models.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>

namespace regretlab::linear {
namespace {

// The norm of d standard normals exceeds sqrt(d) + sqrt(2 ln 100) with probability below 1%.
double compute_norm_tail_bound(int dimension) {
  return std::sqrt(dimension) + std::sqrt(2 * std::log(100));
}

// The weight in V0 of a prior with this `variance`. If `variance` is 0, the weight is arbitrary and
// set to 1.
double compute_prior_weight(double noise_variance, double variance) {
  return variance > 0 ? std::clamp(noise_variance / variance, 1e-24, 1e24) : 1;
}

// Returns the sum and the maximum of the per-edge terms of theta'L theta.
std::pair<double, double> compute_roughness(const Graph& graph, VectorView theta) {
  double sum = 0;
  double max_term = 0;
  for (int edge_index = 0; edge_index < graph.edges.rows(); ++edge_index) {
    const double difference = theta[static_cast<int>(graph.edges(edge_index, 0))] -
                              theta[static_cast<int>(graph.edges(edge_index, 1))];
    sum += graph.edges(edge_index, 2) * difference * difference;
    max_term = std::max(max_term, graph.edges(edge_index, 2) * difference * difference);
  }
  return {sum, max_term};
}

double compute_squared_distance(VectorView theta, double centre) {
  double sum = 0;
  for (const double entry : theta) sum += (entry - centre) * (entry - centre);
  return sum;
}

Parameter make_lambda_parameter(std::string_view auto_description, std::string_view help) {
  return declare_number("lambda", "Regulariser λ", Automatic{auto_description}, {1e-6, 1e6},
                        {0.01, 100}, help);
}

}  // namespace

Field RidgeSettings::make_lambda_field() {
  return bind_field(
      lambda, make_lambda_parameter(
                  "σ²/B², where B is the length of θ; or σ²/v under the prior N(0, vI)",
                  "V starts at λI, which corresponds to the prior N(0, σ²/λ) on each entry of θ."));
}

Field RidgeSettings::make_noise_field() {
  Parameter parameter = bandit::make_noise_variance_parameter();
  parameter.required_trait = {};
  return bind_field(noise_variance, parameter);
}

Field RidgeSettings::make_delta_field() {
  return bind_field(
      delta,
      declare_number(
          "delta", "Confidence δ", Automatic{"1/n"}, {1e-300, 1}, {1e-6, 1},
          "The allowed probability that θ is ever outside the confidence ellipsoid of radius ρ."));
}

Field RidgeSettings::make_norm_field() {
  return bind_field(
      norm_bound,
      declare_number(
          "normBound", "Norm bound B",
          Automatic{
              "the length of θ; under a prior, a length that θ exceeds in at most 1% of runs"},
          {0, 1e6}, {0, 5},
          "The upper bound on the length of θ that the confidence radius ρ assumes."));
}

Field RidgeSettings::make_inflation_field() {
  return bind_field(inflation,
                    declare_choice("inflation", "Inflation", {"none", "dimension", "radius"},
                                   "The factor c that scales the sampling covariance: σ² for none, "
                                   "dσ² for dimension, or LinUCB's ρ² for radius."));
}

void RidgeSettings::resolve(const GroundTruth& truth) {
  noise_variance.set_default(truth.variance);
  delta.set_default(1 / truth.horizon);
  norm_bound.set_default(compute_true_norm(truth));
  lambda.set_default(compute_prior_weight(
      noise_variance, truth.theta.empty() ? truth.prior_variance : norm_bound * norm_bound));
}

double RidgeSettings::compute_true_norm(const GroundTruth& truth) const {
  return truth.theta.empty()
             ? std::sqrt(truth.prior_variance) * compute_norm_tail_bound(truth.dimension)
             : std::sqrt(dot(truth.theta, truth.theta));
}

double RidgeSettings::compute_typical_norm(const GroundTruth& truth) const {
  return compute_true_norm(truth) *
         (truth.theta.empty()
              ? std::sqrt(truth.dimension) / compute_norm_tail_bound(truth.dimension)
              : 1);
}

double RidgeSettings::compute_prior_z_score(const GroundTruth& truth) const {
  const double max_entry =
      truth.theta.empty() ? std::sqrt(truth.prior_variance) : max_abs(truth.theta);
  return max_entry * std::sqrt(lambda / noise_variance);
}

std::string RidgeSettings::get_warning(const GroundTruth& truth) const {
  return format_prior_warning(
      truth.graph.node_count > 0 ? "a typical node's mean" : "an entry of θ",
      compute_prior_z_score(truth));
}

std::string RidgeSettings::get_radius_warning(const GroundTruth& truth) const {
  if (compute_typical_norm(truth) <= 2 * norm_bound) return get_warning(truth);
  return "Its bound B is less than half the norm of the true parameter, so its confidence sets may "
         "miss "
         "it.";
}

PosteriorModel RidgeSettings::make_model(const Problem& problem) const {
  return {std::make_unique<Regression>(InverseGramFactor(problem.dimension, lambda),
                                       Vector(problem.dimension)),
          std::sqrt(noise_variance), ties};
}

ConfidenceRadius RidgeSettings::make_sampling_radius(const Problem& problem) const {
  if (inflation == Inflation::radius) return make_confidence_radius();
  return {std::sqrt(noise_variance) *
          (inflation == Inflation::dimension ? std::sqrt(problem.dimension) : 1)};
}

Field LogisticSettings::make_lambda_field() {
  return bind_field(lambda, make_lambda_parameter(
                                "1/B², where B is the length of θ; or 1/v under the prior N(0, vI)",
                                "The prior on each entry of θ is N(0, 1/λ)."));
}

PosteriorModel LogisticSettings::make_model(const Problem& problem) const {
  return {std::make_unique<LogisticRegression>(problem.actions.size(), problem.dimension, lambda),
          1, ties};
}

Field SpectralSettings::make_lambda_field() {
  return bind_field(
      lambda,
      make_lambda_parameter(
          "σ² divided by the squared distance of the means from m₀; or 0.1σ²/v under a prior",
          "V starts at w times the graph's Laplacian, plus λI."));
}

Field SpectralSettings::make_smoothing_field() {
  return bind_field(
      smoothing, declare_number("smoothing", "Smoothing w", Omitted{}, {0, 1e6}, {0.01, 100},
                                "The weight of the penalty on differences between neighbours. The "
                                "default is σ² divided by the largest squared difference, or σ²/v "
                                "under a prior; or 1 if λ is given."));
}

Field SpectralSettings::make_mean_field() {
  return bind_field(prior_mean,
                    declare_number("priorMean", "Prior mean m₀", Omitted{}, {-1e6, 1e6}, {-5, 5},
                                   "The initial value of every estimate. The default is the "
                                   "average of the true means, or 0 if λ is given."));
}

Field SpectralSettings::make_norm_field() {
  return bind_field(norm_bound,
                    declare_number("normBound", "Roughness bound B",
                                   Automatic{"the norm of the true means; under a prior, a value "
                                             "that it exceeds in at most 1% of runs"},
                                   {0, 1e6}, {0, 5},
                                   "The upper bound on the means that the confidence radius ρ "
                                   "assumes, in the norm of the initial V."));
}

// An explicit `lambda` selects the papers' V0 = L + lambda I, with prior mean 0.
void SpectralSettings::resolve(const GroundTruth& truth) {
  const Vector& means = truth.theta;
  const double v = truth.prior_variance;
  noise_variance.set_default(truth.variance);
  delta.set_default(1 / truth.horizon);
  prior_mean.set_default(
      lambda.is_specified() ? 0 : std::reduce(means.begin(), means.end()) / truth.dimension);
  smoothing.set_default(
      lambda.is_specified()
          ? 1
          : compute_prior_weight(noise_variance,
                                 means.empty() ? v : compute_roughness(truth.graph, means).second));
  lambda.set_default(compute_prior_weight(
      noise_variance,
      means.empty() ? v / Graph::prior_lambda : compute_squared_distance(means, prior_mean)));
  norm_bound.set_default(compute_true_norm(truth));
}

double SpectralSettings::compute_true_norm(const GroundTruth& truth) const {
  if (!truth.theta.empty())
    return std::sqrt(smoothing * compute_roughness(truth.graph, truth.theta).first +
                     lambda * compute_squared_distance(truth.theta, prior_mean));
  const double weight = std::max<double>(smoothing, lambda / Graph::prior_lambda);
  return std::sqrt(truth.prior_variance * weight) * compute_norm_tail_bound(truth.dimension) +
         std::sqrt(lambda * truth.dimension) * std::abs(prior_mean);
}

double SpectralSettings::compute_prior_z_score(const GroundTruth& truth) const {
  return compute_typical_norm(truth) / std::sqrt(noise_variance * truth.dimension);
}

PosteriorModel SpectralSettings::make_model(const Problem& problem) const {
  return {std::make_unique<Regression>(
              InverseGramFactor(problem.graph.compute_prior_root(smoothing, lambda)),
              Vector(problem.dimension, prior_mean)),
          std::sqrt(noise_variance), ties};
}

RegretBoundTerms::RegretBoundTerms(const GroundTruth& truth, const ActionList& actions,
                                   double lambda)
    : d(truth.dimension), y(1 / lambda), max_gap(2 * std::sqrt(dot(truth.theta, truth.theta))) {
  if (truth.get_action_set_kind() == ActionSetKind::ball ||
      truth.get_action_set_kind() == ActionSetKind::fresh)
    return;
  double max_squared_norm = truth.get_action_set_kind() == ActionSetKind::cube ? d : 0;
  double max_mean = -1e300;
  double min_mean = 1e300;
  for (int arm = 0; arm < actions.size(); ++arm) {
    max_squared_norm = std::max(max_squared_norm, dot(actions[arm], actions[arm]));
    max_mean = std::max(max_mean, dot(truth.theta, actions[arm]));
    min_mean = std::min(min_mean, dot(truth.theta, actions[arm]));
  }
  y = max_squared_norm / lambda;
  max_gap = max_mean - min_mean;
}

}  // namespace regretlab::linear
