#pragma once

#include <cmath>
#include <optional>

#include "core/bandit/model/problem.hpp"
#include "core/families/linear/actions.hpp"
#include "core/families/linear/graph.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::linear {

inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// The problem parameters that a policy may read before round 1.
struct Problem {
  int dimension = 0;
  double horizon = 0;
  Region region{.kind = ActionSetKind::list};
  // The actions of a fixed list, or storage for actions resampled each round; otherwise empty.
  ActionList actions;
  // A polytope's A and b.
  Matrix constraints;
  Vector limits;
  // Rewards are Bernoulli with mean sigmoid(<a, theta>), not Gaussian with mean <a, theta>.
  bool is_logistic = false;
  double variance = 1;
  // Has no nodes unless the actions are a graph's nodes.
  Graph graph;
  // Feedback batch size and delay, as in the finite family.
  int batch_size = 1;
  int delay = 0;

  // The maximum number of rewards that are pending at once.
  int get_max_pending_count() const { return batch_size + delay; }
  ActionSetKind get_action_set_kind() const { return region.kind; }
  double apply_link(double score) const { return is_logistic ? sigmoid(score) : score; }

  // The problem for a policy that treats the actions as independent arms.
  bandit::Problem to_finite_problem() const {
    return {.arm_count = actions.size(),
            .horizon = horizon,
            .reward_family = is_logistic ? bandit::RewardFamily{}
                                         : bandit::RewardFamily::make_gaussian(variance),
            .batch_size = batch_size,
            .delay = delay};
  }

  double draw_reward(double mean, Rng& rng) const {
    if (is_logistic) return rng.uniform() < mean ? 1 : 0;
    return mean + std::sqrt(variance) * rng.normal();
  }
};

struct GroundTruth : Problem {
  // Empty if each run draws theta = prior_root z for a standard normal vector z.
  Vector theta;
  Matrix prior_root;
  double prior_variance = 0;

  Vector draw_theta(Rng& instance_rng) const {
    if (!theta.empty()) return theta;
    Vector z(dimension);
    Vector sampled_theta(dimension);
    for (double& entry : z) entry = instance_rng.normal();
    multiply(prior_root, z, sampled_theta);
    return sampled_theta;
  }

  void compute_means(const ActionList& action_list, VectorView weights,
                     std::span<double> means) const {
    action_list.compute_scores(weights, means);
    for (double& mean : means) mean = apply_link(mean);
  }
};

}  // namespace regretlab::linear
