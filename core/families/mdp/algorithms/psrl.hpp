#pragma once

#include <memory>
#include <optional>

#include "core/families/mdp/kernels/dirichlet.hpp"
#include "core/families/mdp/posterior.hpp"

namespace regretlab::mdp {

// Draws a model from the posterior, and plans in it.
class PosteriorSampler : public Agent {
 public:
  // `observed_counts` holds the transitions observed before construction.
  PosteriorSampler(const Problem& problem, const ModelPrior& prior,
                   const SparseRows& observed_counts = {});

  void prepare(const Experience& experience, IndexRange pair_range, PolicyRng& rng) final;
  void back_up(const Experience& experience, IndexRange step_range, PolicyRng& rng,
               ActionValues& q) final;
  void learn(std::span<const Transition> trajectory) final;
  PlanningKind get_planning_kind() const override { return PlanningKind::sampled; }
  const ModelPrior* get_prior() const final { return prior_.get(); }
  std::unique_ptr<Agent> clone() const override {
    return std::make_unique<PosteriorSampler>(*this);
  }

 private:
  void draw_rewards(const Experience& experience, IndexRange pair_range, Rng& rng);

  std::shared_ptr<const ModelPrior> prior_;
  // Observed counts plus pseudo-counts; unset if there are no pseudo-counts.
  std::optional<SparseRows> counts_;
  Vector rewards_;
  std::optional<DenseDirichletSampler> dense_sampler_;
  std::optional<SparseDirichletSampler> sparse_sampler_;
};

}  // namespace regretlab::mdp
