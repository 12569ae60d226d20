#include "core/families/mdp/confidence_settings.hpp"

namespace regretlab::mdp {
namespace {

// UCBVI: Q = min(remaining steps, r + P V + b / sqrt(N)). An unvisited pair has Q = remaining
// steps.
class UcbviAgent final : public Agent {
 public:
  UcbviAgent(int episode_length, double bonus, Ties ties)
      : Agent(ties), episode_length_(episode_length), bonus_(bonus) {}

  void back_up(const Experience& experience, IndexRange step_range, PolicyRng& /*rng*/,
               ActionValues& q) override {
    q.back_up_steps(step_range, [&](int step, VectorView next_values) {
      return [&, next_values,
              value_cap = static_cast<double>(episode_length_ - step)](int pair_index) {
        const double visit_count = experience.counts.get_total(pair_index);
        if (visit_count == 0) return value_cap;
        return std::min(
            value_cap,
            experience.estimate_reward(pair_index) + bonus_ / std::sqrt(visit_count) +
                experience.counts.compute_weighted_sum(pair_index, next_values) / visit_count);
      };
    });
  }

  PlanningKind get_planning_kind() const override { return PlanningKind::optimistic; }
  std::unique_ptr<Agent> clone() const override { return std::make_unique<UcbviAgent>(*this); }

 private:
  int episode_length_;
  double bonus_;
};

struct Ucbvi : ConfidenceSettings {
  enum class BonusKind : std::uint8_t { small, full } bonus;

  PolicyDescriptor describe() {
    return {
        {.id = "ucbvi",
         .title = "UCBVI",
         .summary = "Plans in the empirical MDP, with a bonus for rarely tried actions.",
         .source = "Azar, Osband and Munos (2017)",
         .formulas = {{R"(Q = r + \hat P V + \frac{c\, b}{\sqrt N})"}}},
        {bind_field(bonus, declare_choice("bonus", "Bonus b", {"small", "full"},
                                          "Small is 1, with no guarantee. Full is 7h ln(5SAnh/δ), "
                                          "which has a regret guarantee but is far larger than the "
                                          "rewards at these problem sizes.")),
         make_scale_field(), make_delta_field(), bind_field(ties, make_ties_parameter())}};
  }

  std::vector<Bound> compute_bounds(const GroundTruth& truth) const {
    if (!truth.has_known_unit_rewards() || scale != 1 || bonus != BonusKind::full) return {};
    const double h = truth.episode_length;
    const double pair_count = truth.get_pair_count();
    const double l = std::log(5 * h) + truth.compute_log_union_bound(delta);
    const double constant_term = 250 * h * h * truth.state_count * pair_count * l * l;
    return {{.label = "UCBVI bound",
             .assumptions = "It holds with probability 1 − δ, for known rewards in [0, 1].",
             .evaluate = [=](double n) {
               return 20 * h * l * std::sqrt(h * pair_count * n) + constant_term;
             }}};
  }

  std::unique_ptr<Agent> make(const Problem& problem) const {
    const double full_bonus =
        7 * problem.episode_length * (std::log(5) + problem.compute_log_union_bound(delta));
    return std::make_unique<UcbviAgent>(problem.episode_length,
                                        scale * (bonus == BonusKind::full ? full_bonus : 1), ties);
  }
};

}  // namespace

PolicyKind declare_ucbvi_policy() { return Policies::make_registration<Ucbvi>(); }

}  // namespace regretlab::mdp
