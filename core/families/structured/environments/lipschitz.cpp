#include "core/families/structured/environments/lipschitz.hpp"

#include "core/families/structured/structure_reader.hpp"

namespace regretlab::structured {

LipschitzStructure::LipschitzStructure(const RewardFamily& reward_family, double lipschitz_constant,
                                       VectorView positions)
    : Structure(static_cast<int>(positions.size()), reward_family),
      offsets_(positions.begin(), positions.end()),
      terms_(arm_count_),
      projection_costs_(arm_count_),
      second_fit_(arm_count_),
      trial_fit_(arm_count_) {
  scale_vector(offsets_, lipschitz_constant);
}

void LipschitzStructure::visit_alternatives(WeightedSample sample, int arm,
                                            const AlternativeVisitor& visit_alternative) {
  fit_projection(sample, projection_);
  update_roots(right_);
  tilted_left_ = left_;
  tilted_right_ = right_;
  total_projection_cost_ = 0;
  for (int k = 0; k < arm_count_; ++k)
    total_projection_cost_ += projection_costs_[k] =
        sample.weights[k] * reward_family_.compute_divergence(sample.means[k], projection_[k]);
  double cost_limit = std::numeric_limits<double>::infinity();
  // Neighbours are visited first, since their alternatives are the most likely to have a low cost.
  for (int distance = 1; distance < arm_count_; ++distance) {
    for (const int challenger : {arm - distance, arm + distance}) {
      if (challenger < 0 || challenger >= arm_count_) continue;
      if (projection_[challenger] >= projection_[arm]) {
        cost_limit = visit_alternative(projection_);
        continue;
      }
      if (fit_equal_means(sample, arm, challenger, cost_limit))
        cost_limit = visit_alternative(lambda_);
    }
  }
}

void LipschitzStructure::project(WeightedSample sample, Vector& projection) {
  fit_projection(sample, projection);
}

// Raises one arm to the best mean, and the others by the minimum that the Lipschitz condition
// requires (Magureanu et al., 2014).
std::optional<std::vector<Vector>> LipschitzStructure::list_confusing_alternatives(
    VectorView means, int best_arm) const {
  std::vector<Vector> alternatives;
  for (int challenger = 0; challenger < arm_count_; ++challenger) {
    if (challenger == best_arm) continue;
    Vector& alternative = alternatives.emplace_back(arm_count_);
    for (int k = 0; k < arm_count_; ++k)
      alternative[k] = std::max(means[k], means[best_arm] - get_max_difference(k, challenger));
  }
  return alternatives;
}

namespace {

Vector read_positions(const JsonReader& input, int arm_count) {
  Vector positions(arm_count);
  for (int k = 1; k < arm_count; ++k) positions[k] = k / (arm_count - 1.0);
  if (input.has_key("positions")) positions = input.get_list("positions");
  check_per_arm_length("positions", positions.size(), arm_count);
  for (int k = 1; k < arm_count; ++k) {
    if (positions[k] > positions[k - 1]) continue;
    throw InputError("positions" + format_subscript(k),
                     "must be above the one before it, which is " + to_text(positions[k - 1]));
  }
  return positions;
}

}  // namespace

StructureKind declare_lipschitz_structure() {
  return {
      {{.id = LipschitzStructure::id,
        .title = "Lipschitz",
        .summary = "Two means differ by at most L times the distance between their arms."},
       {declare_number("L", "Constant L", 1.0, {.low = 0, .high = 1e9}, {.low = 0.1, .high = 10},
                       "The largest allowed change in the mean per unit of distance."),
        declare_list("positions", "Positions", Omitted{}, wide_range,
                     "One position for each arm, in increasing order. By default they are evenly "
                     "spaced from 0 to 1.")}},
      [](const JsonReader& input, int arm_count,
         const RewardFamily& reward_family) -> std::unique_ptr<Structure> {
        validate_bernoulli_or_gaussian(LipschitzStructure::id, reward_family);
        return std::make_unique<LipschitzStructure>(reward_family, input.get_number("L"),
                                                    read_positions(input, arm_count));
      }};
}

}  // namespace regretlab::structured
