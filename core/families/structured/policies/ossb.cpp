#include "core/families/structured/lower_bound.hpp"
#include "core/families/structured/policy.hpp"

namespace regretlab::structured {
namespace {

struct OssbSettings {
  double epsilon;
  double gamma;
  double refresh_fraction;
  Ties ties;
};

// Pulls each arm as often as the lower bound requires at the estimated means, projected onto the
// structure.
class OssbLearner {
 public:
  static constexpr std::array abilities{bandit::Ability::round_term};

  OssbLearner(std::shared_ptr<Structure> structure, OssbSettings settings)
      : history_(std::move(structure), settings.ties),
        settings_(settings),
        pulls_when_solved_(history_.get_arm_count()) {}

  static double compute_round_term(double round) { return std::log(round); }

  int choose(double log_round, PolicyRng& rng) {
    if (history_.has_unobserved_arms()) return history_.choose_unobserved_arm(rng);
    if (is_stale_) update_allocation();
    const Vector& pulls = history_.pulls();
    if (!allocation_) {
      const auto score_tied_arm = [&](int k) {
        return projection_[k] >= projection_[tied_challenger_] ? -pulls[k] : excluded_score;
      };
      return history_.record_exploration(history_.argmax(std::cref(score_tied_arm), rng),
                                         "it is the least pulled of the tied leaders");
    }
    const auto has_finite_target = [&](int k) {
      return (*allocation_)[k] > 0 && std::isfinite((*allocation_)[k]);
    };
    bool are_targets_met = true;
    for (int k = 0; k < history_.get_arm_count(); ++k) {
      if (has_finite_target(k) && pulls[k] < (1 + settings_.gamma) * (*allocation_)[k] * log_round)
        are_targets_met = false;
    }
    if (are_targets_met)
      return history_.record_exploitation(leader_, "every other arm has had its allocation");
    exploration_count_ += 1;
    if (std::ranges::min(pulls) <= settings_.epsilon * exploration_count_) {
      return history_.record_exploration(history_.argmax([&](int k) { return -pulls[k]; }, rng),
                                         "it is the least pulled");
    }
    const auto score_pull_deficit = [&](int k) {
      return has_finite_target(k) ? -pulls[k] / (*allocation_)[k] : excluded_score;
    };
    return history_.record_exploration(history_.argmax(std::cref(score_pull_deficit), rng),
                                       "it is furthest behind its allocation");
  }

  void learn(int arm, double reward, PolicyRng& /*rng*/) {
    history_.add_reward(arm, reward);
    if (history_.pulls()[arm] >= (1 + settings_.refresh_fraction) * pulls_when_solved_[arm])
      is_stale_ = true;
  }

  bandit::BeliefSnapshot inspect() const { return history_.inspect(); }

 private:
  static constexpr double excluded_score = -std::numeric_limits<double>::infinity();

  void update_allocation() {
    Structure& structure = history_.structure();
    structure.project(history_.get_sample(), projection_);
    leader_ = find_best_arm(projection_);
    tied_challenger_ = structure.find_challenger(projection_, leader_);
    auto optimal_allocation =
        compute_optimal_allocation(structure, projection_, {.tolerance = 1e-3});
    allocation_ =
        optimal_allocation ? std::optional(std::move(optimal_allocation->pulls)) : std::nullopt;
    pulls_when_solved_ = history_.pulls();
    is_stale_ = false;
  }

  LearnerHistory history_;
  OssbSettings settings_;
  Vector pulls_when_solved_;
  bool is_stale_ = true;
  Vector projection_;
  int leader_ = 0;
  int tied_challenger_ = 0;
  std::optional<Vector> allocation_;  // Empty while the leaders tie.
  double exploration_count_ = 0;
};

struct Ossb : PolicyDefaults {
  OssbSettings settings;

  PolicyDescriptor describe() {
    return {
        {.id = "ossb",
         .title = "OSSB",
         .summary = "Solves the lower bound at its estimate, projected on the structure, and pulls "
                    "each arm as often as the solution requires. Its guarantee needs ε and γ above "
                    "0, and no refresh delay.",
         .source = "Combes, Magureanu and Proutiere (2017)",
         .formulas = {{.tex =
                           R"(\text{exploit if all } T_a \ge (1 + \gamma)\, c_a(\hat\mu) \ln t)"}}},
        {bind_field(settings.epsilon,
                    declare_number(
                        "epsilon", "Forced fraction ε", 0.0, {0, 1}, {.low = 0, .high = 0.5},
                        "Each arm gets at least this fraction of the exploration rounds. It must "
                        "be below 1/k.")),
         bind_field(settings.gamma,
                    declare_number(
                        "gamma", "Margin γ", 0.0, {.low = 0, .high = 100}, {.low = 0, .high = 2},
                        "Each arm is pulled 1 + γ times as often as the allocation requires.")),
         bind_field(settings.refresh_fraction,
                    declare_number("refresh", "Refresh", 0.1, {0, 1}, {0, 1},
                                   "The allocation is recomputed once some arm's pulls have grown "
                                   "by this fraction; at 0, in every round.")),
         bind_field(settings.ties, make_ties_parameter())}};
  }

  std::string get_warning(const Problem& problem) const {
    if (settings.epsilon * problem.arm_count < 1) return {};
    return "The " + to_text(problem.arm_count) + " arms cannot each have a fraction of " +
           to_text(settings.epsilon) +
           " and leave any for the allocation, so it explores all of them equally. Set ε below 1/" +
           to_text(problem.arm_count) + ".";
  }

  // The allocation is recomputed only when a pull count grows by a fixed fraction, so nearly all
  // solves are in the early rounds.
  static PolicyCost estimate_cost(const Problem& problem) {
    return {.relative_cost = std::min(1.0, 0.02 + 100 / problem.horizon)};
  }

  std::unique_ptr<LearnerBatch> make(const Problem& problem) const {
    return make_learner_batch(OssbLearner(problem.structure, settings));
  }
};

}  // namespace

PolicyKind declare_ossb_policy() { return Policies::make_registration<Ossb>(); }

}  // namespace regretlab::structured
