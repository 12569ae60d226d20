#include "core/families/linear/algorithms/linucb.hpp"

namespace regretlab::linear {
namespace {

constexpr int max_cube_dimension = 12;
constexpr int max_vertex_count = 1 << max_cube_dimension;
constexpr double max_constraint_subsets = 2e5;

// The UCB index has no closed-form maximiser on the cube or a polytope, so every vertex is
// evaluated.
ActionList enumerate_ucb_vertices(const Problem& problem) {
  const std::string message_prefix = "`linucb` compares every vertex, so it needs ";
  if (problem.get_action_set_kind() == ActionSetKind::cube) {
    if (problem.dimension <= max_cube_dimension)
      return ActionList(enumerate_cube_vertices(problem.dimension));
    throw InputError("kind",
                     message_prefix + "a cube of dimension at most " + to_text(max_cube_dimension));
  }
  double subset_count = 1;
  for (int i = 0; i < problem.dimension; ++i)
    subset_count *= (problem.constraints.rows() - i) / (i + 1.0);
  if (subset_count <= max_constraint_subsets) {
    if (auto vertices = enumerate_vertices(problem.constraints, problem.limits, max_vertex_count);
        vertices && !vertices->empty()) {
      return ActionList(*std::move(vertices));
    }
  }
  throw InputError("kind", message_prefix + "a polytope with at most " + to_text(max_vertex_count) +
                               " of them, and at most " + to_text(max_constraint_subsets) +
                               " ways to choose d of its constraints");
}

struct LinUcb final : RidgeSettings {
  std::shared_ptr<const ActionList> vertices;

  PolicyDescriptor describe() {
    return {
        {.id = "linucb",
         .title = "LinUCB",
         .summary = "Plays the best action for the most optimistic θ in a confidence ellipsoid.",
         .source = "Abbasi-Yadkori, Pál and Szepesvári (2011)",
         .formulas =
             {{R"(\langle a, \hat\theta \rangle + \rho \sqrt{a^\top V^{-1} a})"},
              {R"(\rho = \sqrt\lambda B + \sigma \sqrt{\ln \frac{\det V}{\lambda^d \delta^2}})"}}},
        {make_delta_field(), make_norm_field(), make_lambda_field(), make_noise_field(),
         bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const GroundTruth& truth) {
    RidgeSettings::resolve(truth);
    if (truth.get_action_set_kind() == ActionSetKind::cube ||
        truth.get_action_set_kind() == ActionSetKind::polytope)
      vertices = std::make_shared<const ActionList>(enumerate_ucb_vertices(truth));
  }

  PolicyCost estimate_cost(const Problem& /*problem*/) const {
    return {.bytes = vertices ? 80.0 * vertices->size() : 0};
  }

  std::string get_warning(const GroundTruth& truth) const { return get_radius_warning(truth); }

  std::vector<Bound> compute_bounds(const GroundTruth& truth) const {
    constexpr double tolerance_factor = 1 + 1e-9;
    const RegretBoundTerms terms(truth, vertices ? *vertices : truth.actions, lambda);
    if (truth.theta.empty() || terms.y == 0 || terms.max_gap > tolerance_factor ||
        noise_variance < truth.variance || compute_true_norm(truth) > norm_bound * tolerance_factor)
      return {};
    return {
        {.label = "LinUCB bound",
         .assumptions =
             "It holds with probability 1 − δ, since no gap exceeds 1 and θ is no longer than B.",
         .evaluate = [terms, rho = make_confidence_radius()](double n) {
           const double max_radius =
               rho.offset +
               rho.deviation * std::sqrt(terms.compute_log_det_bound(n) + rho.log_confidence);
           return std::max(1.0, max_radius) * std::sqrt(8 * n * terms.compute_log_det_bound(n));
         }}};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return make_ucb_learner(problem, make_model(problem), make_confidence_radius(), vertices);
  }
};

}  // namespace

PolicyKind declare_linucb_policy() { return Policies::make_registration<LinUcb>(); }

}  // namespace regretlab::linear
