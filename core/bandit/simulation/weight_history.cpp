#include "core/bandit/simulation/weight_history.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/bandit/learners/kernels/simplex_weights.hpp"
#include "core/numeric/optimisation/root.hpp"

namespace regretlab::bandit {
namespace {

constexpr std::size_t max_checkpoints = 200;
constexpr std::size_t max_stored_arms = 128;
constexpr std::size_t max_plotted_arms = 8;

// The bound terms need every round's probabilities, which dominates a replay's cost, so they are
// limited to 100,000 rounds and `max_stored_arms` arms.
bool has_bound_terms(std::int64_t round, const FtrlState& state) {
  return round <= 100'000 && state.potential && state.eta >= 1e-9 &&
         state.total_losses.size() <= max_stored_arms;
}

// Gumbel noise matches negentropy exactly. The other pairs have similar tails.
Potential get_potential(const FtrlState& state) {
  const bool is_heavy_tailed = state.noise == Perturbation::frechet;
  return state.potential.value_or(is_heavy_tailed ? Potential::tsallis : Potential::negentropy);
}

Perturbation get_noise(const FtrlState& state) {
  if (!state.potential) return state.noise;
  if (state.potential == Potential::negentropy) return Perturbation::gumbel;
  return state.potential == Potential::quadratic ? Perturbation::gaussian : Perturbation::frechet;
}

Vector compute_costs(const FtrlState& state) {
  Vector costs = state.total_losses;
  const double min_loss = std::ranges::min(costs);
  for (double& cost : costs) cost = state.eta * (cost - min_loss);
  return costs;
}

Vector compute_probabilities(const FtrlState& state, bool is_regularised) {
  const Perturbation noise = get_noise(state);
  if (!is_regularised && noise != Perturbation::gumbel)
    return compute_leader_probabilities(noise, compute_costs(state));
  return compute_ftrl_probabilities(get_potential(state), state.total_losses, state.eta);
}

// Closed contours of `potential` around the centre of the simplex, clipped at its edges.
std::vector<std::vector<Vector>> compute_contours(Potential potential) {
  constexpr int ray_count = 72;
  const auto to_simplex_point = [](double angle, double radius) {
    Vector probabilities(3);
    for (int arm = 0; arm < 3; ++arm)
      probabilities[arm] = 1.0 / 3 + radius * std::cos(angle - 2 * std::numbers::pi * arm / 3);
    return probabilities;
  };
  std::vector<std::vector<Vector>> contours;
  for (int contour_index = 1; contour_index <= 7; ++contour_index) {
    const double level = evaluate_potential(potential, to_simplex_point(0, 0.085 * contour_index));
    auto& contour = contours.emplace_back();
    for (int ray_index = 0; ray_index <= ray_count; ++ray_index) {
      const double angle = 2 * std::numbers::pi * ray_index / ray_count;
      const double edge_radius =
          (1 - 1e-9) / (1 - 3 * std::ranges::min(to_simplex_point(angle, 1)));
      const auto compute_level_excess = [&](double r) {
        return evaluate_potential(potential, to_simplex_point(angle, r)) - level;
      };
      contour.push_back(to_simplex_point(angle, find_root(compute_level_excess, 0, edge_radius)));
    }
  }
  return contours;
}

}  // namespace

WeightHistory::Checkpoint WeightHistory::make_checkpoint(std::int64_t round,
                                                         const FtrlState& state) const {
  const bool is_regularised = state.potential.has_value();
  Checkpoint checkpoint{.round = static_cast<double>(round),
                        .probabilities = compute_probabilities(state, is_regularised),
                        .estimates = state.total_losses,
                        .true_losses = true_losses_,
                        .counterpart = true_losses_.size() == 3
                                           ? compute_probabilities(state, !is_regularised)
                                           : Vector{}};
  if (state.potential && has_bound_terms(round, state))
    add_bound_terms(*state.potential, state, checkpoint);
  return checkpoint;
}

// With F measured relative to the uniform distribution, let Phi(L) be the minimum of <p, L> +
// F(p)/eta. A round with estimated loss y adds <p, y> + Phi(L) - Phi(L + y) to the stability, at
// that round's rate: D(p, p')/eta, if the next leader p' is interior. The regret against a
// comparator q is at most their sum plus F(q)/eta. Here q is the arm with the smallest L. The
// log-barrier is infinite there, so its q is mixed with a fraction 1/t of uniform play.
void WeightHistory::add_bound_terms(Potential potential, const FtrlState& state,
                                    Checkpoint& checkpoint) const {
  const Vector& total_losses = state.total_losses;
  const auto arm_count = static_cast<double>(total_losses.size());
  const double uniform_potential =
      evaluate_potential(potential, Vector(total_losses.size(), 1 / arm_count));
  const auto compute_divergence = [&](Vector probabilities, double eta) {
    for (double& probability : probabilities) probability = std::max(probability, 1e-300);
    return (evaluate_potential(potential, probabilities) - uniform_potential) / eta;
  };
  const auto compute_phi = [&](const Vector& leader_probabilities, double eta) {
    return dot(leader_probabilities, total_losses) + compute_divergence(leader_probabilities, eta);
  };
  checkpoint.eta = state.eta;
  checkpoint.phi = compute_phi(checkpoint.probabilities, checkpoint.eta);
  if (const Checkpoint& previous_checkpoint = previous_checkpoint_;
      !previous_checkpoint.probabilities.empty()) {
    const double loss = dot(previous_checkpoint.probabilities, total_losses) -
                        dot(previous_checkpoint.probabilities, previous_checkpoint.estimates);
    const double next_phi = previous_checkpoint.eta == checkpoint.eta
                                ? checkpoint.phi
                                : compute_phi(compute_ftrl_probabilities(potential, total_losses,
                                                                         previous_checkpoint.eta),
                                              previous_checkpoint.eta);
    checkpoint.cumulative_loss = previous_checkpoint.cumulative_loss + loss;
    checkpoint.stability =
        previous_checkpoint.stability + loss + previous_checkpoint.phi - next_phi;
  }
  const double uniform_fraction = potential == Potential::log_barrier ? 1 / checkpoint.round : 0;
  Vector comparator(total_losses.size(), uniform_fraction / arm_count);
  comparator[std::ranges::min_element(total_losses) - total_losses.begin()] += 1 - uniform_fraction;
  checkpoint.divergence = compute_divergence(comparator, checkpoint.eta);
  checkpoint.regret = checkpoint.cumulative_loss - dot(comparator, total_losses);
}

void WeightHistory::record_round(std::int64_t round, const FtrlState& state) {
  Checkpoint checkpoint = make_checkpoint(round, state);
  has_bound_terms_ = has_bound_terms(round, state);
  if (has_bound_terms_) previous_checkpoint_ = checkpoint;
  if ((round - 1) % stride_ != 0) return;
  for (Vector* values :
       {&checkpoint.probabilities, &checkpoint.estimates, &checkpoint.true_losses}) {
    values->resize(std::min(values->size(), max_stored_arms));
    values->shrink_to_fit();
  }
  checkpoints_.push_back(std::make_shared<const Checkpoint>(std::move(checkpoint)));
  if (checkpoints_.size() <= max_checkpoints) return;
  for (std::size_t index = 1; index <= max_checkpoints / 2; ++index)
    checkpoints_[index] = checkpoints_[2 * index];
  checkpoints_.resize(max_checkpoints / 2 + 1);
  stride_ *= 2;
}

void WeightHistory::add_true_means(VectorView means) {
  for (std::size_t arm = 0; arm < means.size(); ++arm) true_losses_[arm] += 1 - means[arm];
}

void WeightHistory::describe(std::int64_t round, const FtrlState& state,
                             const ArmsRound& arms_round, Json& frame_json) const {
  WeightsFrame frame{arms_round};
  auto checkpoints = checkpoints_;
  const Checkpoint& latest_checkpoint =
      *checkpoints.emplace_back(std::make_shared<const Checkpoint>(make_checkpoint(round, state)));
  const auto collect_history = [&](auto get_value) {
    Vector values;
    for (const auto& checkpoint : checkpoints) values.push_back(get_value(*checkpoint));
    return values;
  };
  const std::size_t stored_arm_count = std::min(true_losses_.size(), max_stored_arms);

  for (std::size_t arm = 0; arm < stored_arm_count; ++arm) {
    std::size_t rank = 0;
    for (std::size_t other_arm = 0; other_arm < stored_arm_count; ++other_arm)
      rank += std::pair(latest_checkpoint.probabilities[other_arm], arm) >
                      std::pair(latest_checkpoint.probabilities[arm], other_arm)
                  ? 1
                  : 0;
    if (rank >= max_plotted_arms) continue;
    const auto collect_curve = [&](Vector Checkpoint::* member) {
      return collect_history(
          [&](const Checkpoint& checkpoint) { return (checkpoint.*member)[arm]; });
    };
    frame.curves.push_back({static_cast<int>(arm), collect_curve(&Checkpoint::probabilities),
                            collect_curve(&Checkpoint::estimates),
                            collect_curve(&Checkpoint::true_losses)});
    if (!latest_checkpoint.counterpart.empty())
      frame.curves.back().counterpart = collect_curve(&Checkpoint::counterpart);
  }
  const Vector costs = compute_costs(state);
  for (ShownArm& shown_arm : frame.arms) {
    shown_arm.probability = latest_checkpoint.probabilities[shown_arm.arm];
    shown_arm.cost = costs[shown_arm.arm];
    if (!state.draws.empty()) shown_arm.noise = state.draws[shown_arm.arm];
  }
  frame.rounds = collect_history([](const Checkpoint& checkpoint) { return checkpoint.round; });
  frame.kept_arms = static_cast<int>(stored_arm_count);
  frame.sees_all = state.feedback == Feedback::full;
  frame.is_perturbed = !state.potential;
  frame.potential = get_potential(state);
  frame.noise = get_noise(state);
  if (!latest_checkpoint.counterpart.empty())
    frame.contours = compute_contours(get_potential(state));
  if (has_bound_terms(round, state)) {
    frame.terms.emplace();
    for (const auto& checkpoint : checkpoints)
      frame.terms->append_terms(checkpoint->divergence, checkpoint->stability, checkpoint->regret);
  }
  write(frame, frame_json);
}

}  // namespace regretlab::bandit
