// Cutting-plane method. A linear program over the alternatives found so far gives an allocation and
// a lower bound on the value; the oracle then returns the alternatives that this allocation fails
// to rule out. Scaling any allocation until its evidence is 1 gives an upper bound.
#include "core/families/structured/lower_bound.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/numeric/optimisation/linear_program.hpp"

namespace regretlab::structured {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int max_iterations = 400;
constexpr int max_idle_iterations = 3;

class CuttingPlaneSolver {
 public:
  CuttingPlaneSolver(Structure& structure, VectorView means, const SolverOptions& options)
      : structure_(structure),
        means_(means),
        best_arm_(find_best_arm(means)),
        gaps_(means.size()),
        pulls_(means.size()) {
    for (int k = 0; k < structure.arm_count(); ++k) {
      const double gap = structure.are_equivalent(k, best_arm_) ? 0 : means[best_arm_] - means[k];
      gaps_[k] = options.counts_pulls ? 1 : std::max(options.gap_floor, gap);
      if (gaps_[k] > 0) positive_gap_arms_.push_back(k);
    }
  }

  const Vector& pulls() const { return pulls_; }
  double compute_regret(VectorView pulls) const { return dot(pulls, gaps_); }

  // Each arm's required pulls without a structure. Feasible for any structure if the best arm's gap
  // is 0.
  Vector compute_unstructured_allocation() const {
    Vector pulls(means_.size());
    for (const int k : positive_gap_arms_)
      pulls[k] =
          1 / structure_.reward_family().compute_information(k, means_[k], means_[best_arm_]);
    for (double& pull_count : pulls) pull_count = std::isfinite(pull_count) ? pull_count : 0;
    if (gaps_[best_arm_] > 0) pulls[best_arm_] = std::ranges::max(pulls);
    return pulls;
  }

  // Adds the cut for `alternative`, unless some arm has an infinite divergence from it and so rules
  // it out.
  void add_cut(VectorView alternative) {
    const RewardFamily& reward_family = structure_.reward_family();
    Cut cut{.alternative = {alternative.begin(), alternative.end()}};
    for (const int k : positive_gap_arms_)
      cut.yields.push_back(reward_family.get_precision(k) *
                           reward_family.compute_divergence(means_[k], alternative[k]) / gaps_[k]);
    cut.scale = max_abs(cut.yields);
    if (std::isfinite(cut.scale) && cut.scale > 0) cuts_.push_back(std::move(cut));
  }

  // Returns the evidence of the positive allocation `pulls`. Adds a cut for each alternative that
  // the linear program's allocation fails to rule out.
  double evaluate_allocation(VectorView pulls, double pull_scale) {
    Vector weights(pulls.begin(), pulls.end());
    Vector program_weights = pulls_;
    for (std::size_t k = 0; k < weights.size(); ++k) {
      if (gaps_[k] == 0)
        weights[k] = program_weights[k] = 1e8 * std::max(pull_scale, std::ranges::max(pulls));
    }
    structure_.reward_family().scale_by_precision(weights);
    structure_.reward_family().scale_by_precision(program_weights);
    double evidence = infinity;
    structure_.visit_alternatives({means_, weights}, best_arm_, [&](VectorView alternative) {
      const double cost = structure_.compute_cost({means_, weights}, alternative);
      evidence = std::min(evidence, cost);
      if (cost < 2 && structure_.compute_cost({means_, program_weights}, alternative) < 1 - 1e-9)
        add_cut(alternative);
      return infinity;
    });
    return evidence;
  }

  // Solves the dual: maximises the total weight on alternatives such that no arm yields more than 1
  // unit of evidence per unit of regret. The dual prices are the regret spent on each arm.
  double solve_dual() {
    std::erase_if(cuts_,
                  [](const Cut& cut) { return cut.idle_iteration_count > max_idle_iterations; });
    if (cuts_.empty()) return 0;
    const auto cut_count = static_cast<int>(cuts_.size());
    Matrix yields(static_cast<int>(positive_gap_arms_.size()), cut_count);
    Vector objective(cut_count);
    for (int cut_index = 0; cut_index < cut_count; ++cut_index) {
      objective[cut_index] = 1 / cuts_[cut_index].scale;
      add_scaled(yields.column(cut_index), objective[cut_index], cuts_[cut_index].yields);
    }
    LinearProgram program(yields, Vector(positive_gap_arms_.size(), 1));
    Vector weights(cut_count);
    const double objective_value = program.maximise(objective, weights).value_or(infinity);
    const Vector arm_regrets = program.get_dual_values();
    for (std::size_t index = 0; index < positive_gap_arms_.size(); ++index)
      pulls_[positive_gap_arms_[index]] = arm_regrets[index] / gaps_[positive_gap_arms_[index]];
    for (int cut_index = 0; cut_index < cut_count; ++cut_index) {
      cuts_[cut_index].fraction = weights[cut_index] * objective[cut_index] / objective_value;
      cuts_[cut_index].idle_iteration_count =
          weights[cut_index] > 0 ? 0 : cuts_[cut_index].idle_iteration_count + 1;
    }
    return objective_value;
  }

  Allocation make_allocation(double constant, Vector pulls, double relative_error) const {
    Allocation allocation{
        .constant = constant, .pulls = std::move(pulls), .relative_error = relative_error};
    for (std::size_t k = 0; k < gaps_.size(); ++k) {
      // An arm with under 1e-7 of the total regret needs no pulls: the remainder is rounding error.
      if (allocation.pulls[k] * gaps_[k] < 1e-7 * constant) allocation.pulls[k] = 0;
      if (gaps_[k] == 0) allocation.pulls[k] = infinity;
    }
    for (const Cut& cut : cuts_) {
      if (cut.fraction < 1e-6) continue;
      const auto position = std::ranges::find_if(
          allocation.confusing_alternatives, [&](const ConfusingAlternative& listed_alternative) {
            return listed_alternative.fraction < cut.fraction;
          });
      allocation.confusing_alternatives.insert(
          position, {.means = cut.alternative, .fraction = cut.fraction});
    }
    return allocation;
  }

 private:
  struct Cut {
    Vector alternative;
    Vector yields;  // Evidence per unit of regret, for each arm in `positive_gap_arms_`.
    double scale = 0;
    double fraction = 0;
    int idle_iteration_count = 0;
  };

  Structure& structure_;
  VectorView means_;
  int best_arm_;
  Vector gaps_;
  std::vector<int> positive_gap_arms_;
  Vector pulls_;
  std::vector<Cut> cuts_;
};

Allocation run_cutting_planes(CuttingPlaneSolver& solver, double tolerance) {
  // The lowest-regret allocation known to be feasible. Evaluating midway between it and the linear
  // program's allocation gives deep cuts; the program's vertices alone would oscillate.
  Vector best_feasible_pulls = solver.compute_unstructured_allocation();
  const double pull_scale = std::ranges::max(best_feasible_pulls);
  double upper_bound = infinity;
  double lower_bound = 0;
  const auto evaluate_candidate = [&](Vector pulls) {
    for (double& pull_count : pulls) pull_count = std::max(pull_count, 1e-10 * pull_scale);
    const double evidence = solver.evaluate_allocation(pulls, pull_scale);
    if (solver.compute_regret(pulls) < upper_bound * evidence) {
      scale_vector(pulls, 1 / evidence);
      upper_bound = solver.compute_regret(pulls);
      best_feasible_pulls = std::move(pulls);
    }
    return evidence;
  };
  evaluate_candidate(best_feasible_pulls);
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    lower_bound = solver.solve_dual();
    Vector candidate_pulls = solver.pulls();
    if (evaluate_candidate(candidate_pulls) >= 1 - tolerance)
      return solver.make_allocation(lower_bound, solver.pulls(), tolerance);
    if (upper_bound <= lower_bound * (1 + tolerance)) break;
    scale_vector(candidate_pulls, 0.5);
    add_scaled(candidate_pulls, 0.5, best_feasible_pulls);
    evaluate_candidate(candidate_pulls);
  }
  return solver.make_allocation(upper_bound, best_feasible_pulls,
                                std::max(tolerance, 1 - lower_bound / upper_bound));
}

}  // namespace

bool has_tied_best(const Structure& structure, VectorView means) {
  const int best_arm = find_best_arm(means);
  const int challenger = structure.find_challenger(means, best_arm);
  const double deviation = std::sqrt(structure.reward_family().variance);
  return challenger >= 0 && means[best_arm] - means[challenger] <=
                                1e-8 * deviation + 1e-14 * std::abs(means[best_arm]);
}

std::optional<Allocation> compute_optimal_allocation(Structure& structure, VectorView means,
                                                     SolverOptions options) {
  if (has_tied_best(structure, means)) return std::nullopt;
  const int best_arm = find_best_arm(means);
  CuttingPlaneSolver solver(structure, means, options);
  const bool is_best_gap_zero = options.gap_floor == 0 && !options.counts_pulls;
  // If the best Bernoulli arm has mean 1, a single zero reward rules out a competing arm.
  const bool is_certain =
      is_best_gap_zero && structure.reward_family().is_bounded() && means[best_arm] > 1 - 1e-8;
  if (is_certain || structure.find_challenger(means, best_arm) < 0)
    return solver.make_allocation(0, solver.pulls(), 0);

  const auto alternatives = is_best_gap_zero && options.uses_closed_forms
                                ? structure.list_confusing_alternatives(means, best_arm)
                                : std::nullopt;
  if (!alternatives) return run_cutting_planes(solver, options.tolerance);
  for (const Vector& alternative : *alternatives) solver.add_cut(alternative);
  const double constant = solver.solve_dual();
  return solver.make_allocation(constant, solver.pulls(), 0);
}

}  // namespace regretlab::structured
