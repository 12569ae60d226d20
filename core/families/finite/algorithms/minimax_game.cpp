// The prior player uses regret matching+, and the policy player uses the Bayes-optimal response to
// each prior. The mixture of those responses, weighted by step^2, converges to the game's value
// from above.
#include "core/families/finite/algorithms/minimax_game.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

namespace regretlab::finite {
namespace {

constexpr int grid_point_count = 41;
constexpr int max_steps = 500;
constexpr double tolerance = 0.005;

double get_grid_mean(int grid_index) { return grid_index / (grid_point_count - 1.0); }

// A matrix over states has a row for each state of the first arm and a column for each state of the
// second. A matrix over the grid is indexed by the two means. Priors are symmetric, so each
// response is too.
class BestResponseSolver {
 public:
  explicit BestResponseSolver(int horizon)
      : horizon_(horizon),
        state_count_(MinimaxGame::get_state_index(horizon + 1, 0)),
        likelihoods_(grid_point_count, state_count_),
        partial_product_(grid_point_count, state_count_),
        losses_(state_count_, state_count_),
        values_(losses_),
        choices_(losses_),
        path_counts_(losses_) {
    for_each_arm_state(horizon, [&](int pull_count, int success_count, int state_index) {
      for (int grid_index = 0; grid_index < grid_point_count; ++grid_index)
        likelihoods_(grid_index, state_index) =
            std::pow(get_grid_mean(grid_index), success_count) *
            std::pow(1 - get_grid_mean(grid_index), pull_count - success_count);
    });
  }

  // Backward induction on losses weighted by the probability of each reward sequence. Returns the
  // Bayes-optimal regret.
  double solve_best_response(const Matrix& prior) {
    Matrix gap_weighted_prior = prior;
    for_each_instance([&](int first_index, int second_index) {
      gap_weighted_prior(first_index, second_index) *= compute_gap(first_index, second_index);
    });
    multiply(gap_weighted_prior, likelihoods_, partial_product_);
    for (int round = horizon_ - 1; round >= 0; --round) {
      for_each_state(round, [&](int a, int b, int, int) {
        losses_(a, b) = dot(likelihoods_.column(a), partial_product_.column(b));
      });
      for_each_state(round, [&](int a, int b, int next_a, int next_b) {
        const double first_loss = losses_(a, b) + values_(next_a, b) + values_(next_a + 1, b);
        const double second_loss = losses_(b, a) + values_(a, next_b) + values_(a, next_b + 1);
        values_(a, b) = std::min(first_loss, second_loss);
        choices_(a, b) = std::abs(first_loss - second_loss) <= 1e-12 * first_loss ? 0.5
                         : first_loss < second_loss                               ? 1
                                                                                  : 0;
      });
    }
    return values_(0, 0);
  }

  // Returns the latest response's regret on each instance. For each state, adds to `play_counts`
  // the `weight` times the number of reward sequences that reach the state and then play the first
  // arm.
  Matrix evaluate_response(double weight, Matrix& play_counts) {
    std::ranges::fill(path_counts_.entries(), 0);
    std::ranges::fill(partial_product_.entries(), 0);
    path_counts_(0, 0) = 1;
    for (int round = 0; round < horizon_; ++round) {
      for_each_state(round, [&](int a, int b, int next_a, int next_b) {
        if (path_counts_(a, b) == 0) return;
        const double first_arm_paths = path_counts_(a, b) * choices_(a, b);
        for (const int success : {0, 1}) {
          path_counts_(next_a + success, b) += first_arm_paths;
          path_counts_(a, next_b + success) += path_counts_(a, b) - first_arm_paths;
        }
        play_counts(a, b) += weight * first_arm_paths;
        if (first_arm_paths > 0)
          add_scaled(partial_product_.column(b), first_arm_paths, likelihoods_.column(a));
      });
    }
    Matrix pull_counts(grid_point_count, grid_point_count);
    multiply(partial_product_, likelihoods_.transposed(), pull_counts);
    Matrix regrets = pull_counts;
    for_each_instance([&](int first_index, int second_index) {
      regrets(first_index, second_index) =
          compute_gap(first_index, second_index) * pull_counts(first_index, second_index) +
          compute_gap(second_index, first_index) * pull_counts(second_index, first_index);
    });
    return regrets;
  }

  int state_count() const { return state_count_; }

  static void for_each_instance(auto visit) {
    for (int second_index = 0; second_index < grid_point_count; ++second_index) {
      for (int first_index = 0; first_index < grid_point_count; ++first_index)
        visit(first_index, second_index);
    }
  }

 private:
  // The regret of one pull of the first arm.
  static double compute_gap(int first_index, int second_index) {
    return std::max(0.0, get_grid_mean(second_index) - get_grid_mean(first_index));
  }

  static void for_each_arm_state(int max_pull_count, auto visit) {
    for (int pull_count = 0; pull_count <= max_pull_count; ++pull_count) {
      for (int success_count = 0; success_count <= pull_count; ++success_count)
        visit(pull_count, success_count, MinimaxGame::get_state_index(pull_count, success_count));
    }
  }

  // Visits each pair of arm states after `round` rounds, with each state's successor after one more
  // failure.
  static void for_each_state(int round, auto visit) {
    for_each_arm_state(round, [&](int pull_count, int /*wins*/, int b) {
      const int first_pull_count = round - pull_count;
      for (int a = MinimaxGame::get_state_index(first_pull_count, 0);
           a < MinimaxGame::get_state_index(first_pull_count + 1, 0); ++a)
        visit(a, b, a + first_pull_count + 1, b + pull_count + 1);
    });
  }

  int horizon_;
  int state_count_;
  Matrix likelihoods_;  // Probability of one reward sequence, for each mean and arm state.
  Matrix partial_product_;
  Matrix losses_, values_, choices_, path_counts_;
};

class RegretMatching {
 public:
  explicit RegretMatching(int horizon)
      : solver_(horizon),
        game_{.probabilities = Matrix(solver_.state_count(), solver_.state_count())} {
    std::ranges::fill(prior_.entries(), 1.0 / (grid_point_count * grid_point_count));
  }

  // Runs one iteration, and returns true if it was the last.
  bool run_iteration() {
    ++step_count_;
    const double weight = step_count_ * step_count_;
    const double bayes_regret = solver_.solve_best_response(prior_);
    if (bayes_regret > lower_bound_) least_favourable_prior_ = prior_;
    const Matrix regrets = solver_.evaluate_response(weight, game_.probabilities);
    add_scaled(mixture_regrets_.entries(), weight, regrets.entries());
    total_weight_ += weight;
    game_.lower.push_back(lower_bound_ = std::max(lower_bound_, bayes_regret));
    game_.upper.push_back(std::ranges::max(mixture_regrets_.entries()) / total_weight_);
    if (game_.upper.back() <= (1 + tolerance) * lower_bound_) return true;
    double regret_sum = 0;
    BestResponseSolver::for_each_instance([&](int first_index, int second_index) {
      regret_sum += cumulative_regrets_(first_index, second_index) =
          std::max(0.0, cumulative_regrets_(first_index, second_index) +
                            regrets(first_index, second_index) - bayes_regret);
    });
    if (regret_sum == 0) return true;
    prior_ = cumulative_regrets_;
    scale_vector(prior_.entries(), 1 / regret_sum);
    return step_count_ == max_steps;
  }

  MinimaxGame finalise_game() {
    // A mixture of policies has the same regret as the single policy with the same action
    // frequencies in each state.
    const Matrix second_arm_plays = game_.probabilities.transposed();
    for (std::size_t entry_index = 0; double& probability : game_.probabilities.entries()) {
      const double total_plays = probability + second_arm_plays.entries()[entry_index++];
      probability = total_plays > 0 ? probability / total_plays : 0.5;
    }
    BestResponseSolver::for_each_instance([&](int first_index, int second_index) {
      if (least_favourable_prior_(first_index, second_index) > 1e-4)
        game_.prior.push_back({get_grid_mean(first_index), get_grid_mean(second_index),
                               least_favourable_prior_(first_index, second_index)});
    });
    return std::move(game_);
  }

 private:
  BestResponseSolver solver_;
  MinimaxGame game_;
  Matrix prior_{grid_point_count, grid_point_count};
  Matrix cumulative_regrets_ = prior_;
  Matrix mixture_regrets_ = prior_;
  Matrix least_favourable_prior_ = prior_;
  int step_count_ = 0;
  double lower_bound_ = 0;
  double total_weight_ = 0;
};

// Cache indexed by horizon.
std::array<std::unique_ptr<const MinimaxGame>, MinimaxGame::max_horizon + 1> solved_games;

}  // namespace

std::function<const MinimaxGame*()> MinimaxGame::make_solver(int horizon) {
  return [horizon, regret_matching = std::make_shared<std::optional<RegretMatching>>()] {
    auto& cached_game = solved_games[horizon];
    if (cached_game) return cached_game.get();
    if (!*regret_matching) regret_matching->emplace(horizon);
    if ((*regret_matching)->run_iteration())
      cached_game = std::make_unique<const MinimaxGame>((*regret_matching)->finalise_game());
    return cached_game.get();
  };
}

}  // namespace regretlab::finite
