#include <numbers>

#include "core/families/mdp/confidence_settings.hpp"

namespace regretlab::mdp {
namespace {

// UCRL2-style: each backup takes the best row within L1 distance w = sqrt(2G / N) of the empirical
// row, where G = S ln 2 + ln(S A n h / delta). That moves up to w/2 of probability mass from the
// lowest-valued next states to the highest-valued state.
class Ucrl2Agent final : public Agent {
 public:
  Ucrl2Agent(const Problem& problem, const ConfidenceSettings& settings)
      : Agent(settings.ties),
        row_heap_(problem.branching_factor),
        rewards_(problem.get_pair_count()),
        movable_mass_(problem.get_pair_count()) {
    const double log_bound = problem.compute_log_union_bound(settings.delta);
    row_width_ = settings.scale * std::sqrt(compute_row_log_term(problem, settings.delta) / 2);
    reward_width_ =
        problem.knows_rewards ? 0 : settings.scale * std::sqrt((std::numbers::ln2 + log_bound) / 2);
  }

  void prepare(const Experience& experience, IndexRange pair_range, PolicyRng& /*rng*/) override {
    for (int pair_index = pair_range.first; pair_index < pair_range.end; ++pair_index) {
      const double sqrt_visits = std::sqrt(std::max(1.0, experience.counts.get_total(pair_index)));
      rewards_[pair_index] =
          std::min(1.0, experience.estimate_reward(pair_index) + reward_width_ / sqrt_visits);
      movable_mass_[pair_index] = row_width_ / sqrt_visits;
    }
  }

  void back_up(const Experience& experience, IndexRange step_range, PolicyRng& /*rng*/,
               ActionValues& q) override {
    q.back_up_steps(step_range, [&](int /*step*/, VectorView next_values) {
      return [&, next_values, max_value = std::ranges::max(next_values)](int pair_index) {
        return rewards_[pair_index] + max_value -
               compute_value_deficit(experience.counts, pair_index, next_values, max_value);
      };
    });
  }

  PlanningKind get_planning_kind() const override { return PlanningKind::optimistic; }
  std::unique_ptr<Agent> clone() const override { return std::make_unique<Ucrl2Agent>(*this); }

 private:
  // Returns the expectation of max_value - V over the mass that is not moved, which is that of the
  // highest-valued next states. All the mass of an unvisited row is movable.
  double compute_value_deficit(const SparseRows& counts, int pair_index, VectorView next_values,
                               double max_value) {
    const double visit_count = counts.get_total(pair_index);
    double unmoved_count = visit_count * (1 - movable_mass_[pair_index]);
    if (unmoved_count <= 0) return 0;
    auto heap_end = std::ranges::copy(counts[pair_index], row_heap_.begin()).out;
    const auto is_worse = [&](RowEntry x, RowEntry y) {
      return next_values[x.next_state] < next_values[y.next_state];
    };
    std::make_heap(row_heap_.begin(), heap_end, is_worse);
    double sum = 0;
    while (unmoved_count > 0 && heap_end != row_heap_.begin()) {
      const auto [next_state, transition_count] = row_heap_.front();
      sum += std::min(unmoved_count, transition_count) * (max_value - next_values[next_state]);
      unmoved_count -= transition_count;
      std::pop_heap(row_heap_.begin(), heap_end--, is_worse);
    }
    return sum / visit_count;
  }

  double row_width_;
  double reward_width_;
  std::vector<RowEntry> row_heap_;
  Vector rewards_;
  Vector movable_mass_;
};

struct Ucrl2 : ConfidenceSettings {
  PolicyDescriptor describe() {
    return {
        {.id = "ucrl2",
         .title = "UCRL2-style",
         .summary = "Plans in the most optimistic MDP whose transition probabilities are near the "
                    "empirical ones.",
         .source = "Jaksch, Ortner and Auer (2010), adapted to episodes",
         .formulas =
             {{R"(\lVert P - \hat P \rVert_1 \le c \sqrt{\frac{2}{N} \ln \frac{2^S S A n h}{\delta}})"}}},
        {make_delta_field(), make_scale_field(), bind_field(ties, make_ties_parameter())}};
  }

  std::vector<Bound> compute_bounds(const GroundTruth& truth) const {
    if (!truth.has_known_unit_rewards() || scale != 1) return {};
    return {{.label = "UCRL2 bound",
             .assumptions = "It bounds the expected regret, for known rewards in [0, 1].",
             .evaluate = make_optimistic_regret_bound(truth, delta)}};
  }

  std::unique_ptr<Agent> make(const Problem& problem) const {
    return std::make_unique<Ucrl2Agent>(problem, *this);
  }
};

}  // namespace

PolicyKind declare_ucrl2_policy() { return Policies::make_registration<Ucrl2>(); }

}  // namespace regretlab::mdp
