#include "core/families/structured/environments/rank_one.hpp"

#include "core/families/structured/structure_reader.hpp"

namespace regretlab::structured {

[[gnu::flatten]] double RankOneStructure::fit_common_factor(
    WeightedSample sample, int axis, std::initializer_list<int> lines) const {
  constexpr double min_factor = 1e-9;
  const Vector& cross_factors = factors_[1 - axis];
  // Two weighted sums over the lines' arms.
  const auto compute_sums = [&](auto compute_terms) {
    std::pair<double, double> weighted_sums;
    for (const int line : lines) {
      for (int cross_line = 0; cross_line < sizes_[1 - axis]; ++cross_line) {
        const int k = get_arm(axis, line, cross_line);
        const auto [first_term, second_term] =
            compute_terms(sample.means[k], cross_factors[cross_line]);
        weighted_sums.first += sample.weights[k] * first_term;
        weighted_sums.second += sample.weights[k] * second_term;
      }
    }
    return weighted_sums;
  };
  if (reward_family_.is_gaussian()) {
    const auto [product_sum, square_sum] =
        compute_sums([](double m, double v) { return std::pair{m * v, v * v}; });
    return std::clamp(product_sum / square_sum, min_factor, 1 - min_factor);
  }
  // The slope is increasing and convex in u, so Newton's method converges from the previous value.
  // Each step is limited to stay away from the pole near 1, where convergence is slow.
  double u = factors_[axis][*lines.begin()];
  for (int iteration = 0; iteration < 100; ++iteration) {
    const auto [slope, derivative] = compute_sums([u](double m, double v) {
      const double reciprocal = 1 / (1 - u * v);
      return std::pair{(u * v - m) * reciprocal, v * (1 - m) * reciprocal * reciprocal};
    });
    if (derivative == 0) return 1 - min_factor;
    const double next_u =
        std::clamp(u - slope / derivative, min_factor, std::min(1 - min_factor, 1 - (1 - u) / 16));
    if (std::abs(next_u - u) <= 1e-8 * (1 - u)) return next_u;
    u = next_u;
  }
  return u;
}

void RankOneStructure::fit_alternating(WeightedSample sample, OrderConstraint constraint,
                                       Vector& fitted_means) {
  const int axis = constraint.axis;
  for (const int factor_axis : {0, 1}) factors_[factor_axis].assign(sizes_[factor_axis], 0.5);
  fitted_means.resize(arm_count_);
  const double tolerance = 1e-13 * std::ranges::max(sample.weights);
  double previous_cost = std::numeric_limits<double>::infinity();
  for (int sweep_index = 0; sweep_index < 2000; ++sweep_index) {
    Vector& constrained_factors = factors_[axis];
    for (int line = 0; line < sizes_[axis]; ++line)
      constrained_factors[line] = fit_common_factor(sample, axis, {line});
    if (constrained_factors[constraint.challenger_line] <
        constrained_factors[constraint.arm_line]) {
      constrained_factors[constraint.challenger_line] = constrained_factors[constraint.arm_line] =
          fit_common_factor(sample, axis, {constraint.arm_line, constraint.challenger_line});
    }
    for (int line = 0; line < sizes_[1 - axis]; ++line)
      factors_[1 - axis][line] = fit_common_factor(sample, 1 - axis, {line});
    for (auto mean = fitted_means.begin(); const double row_factor : factors_[0]) {
      for (const double column_factor : factors_[1]) *mean++ = row_factor * column_factor;
    }
    const double current_cost = compute_cost(sample, fitted_means);
    if (previous_cost - current_cost < tolerance) return;
    previous_cost = current_cost;
  }
}

void RankOneStructure::visit_alternatives(WeightedSample sample, int arm,
                                          const AlternativeVisitor& visit_alternative) {
  for (const int axis : {0, 1}) {
    for (int challenger_line = 0; challenger_line < sizes_[axis]; ++challenger_line) {
      if (challenger_line == get_line(axis, arm)) continue;
      fit_alternating(
          sample,
          {.axis = axis, .arm_line = get_line(axis, arm), .challenger_line = challenger_line},
          lambda_);
      visit_alternative(lambda_);
    }
  }
}

void RankOneStructure::project(WeightedSample sample, Vector& projection) {
  fit_alternating(sample, {}, projection);
}

// Each alternative replaces one other row or column by a copy of the best arm's.
std::optional<std::vector<Vector>> RankOneStructure::list_confusing_alternatives(
    VectorView means, int best_arm) const {
  std::vector<Vector> alternatives;
  for (const int axis : {0, 1}) {
    const int best_line = get_line(axis, best_arm);
    for (int challenger_line = 0; challenger_line < sizes_[axis]; ++challenger_line) {
      if (challenger_line == best_line) continue;
      Vector& alternative = alternatives.emplace_back(means.begin(), means.end());
      for (int cross_line = 0; cross_line < sizes_[1 - axis]; ++cross_line) {
        alternative[get_arm(axis, challenger_line, cross_line)] =
            means[get_arm(axis, best_line, cross_line)];
      }
    }
  }
  return alternatives;
}

StructureKind declare_rank_one_structure() {
  return {
      {{.id = RankOneStructure::id,
        .title = "Rank one",
        .summary = "Arms fill a grid by rows, and each mean is a row's factor times a column's, "
                   "both in [0, 1]."},
       {declare_integer("rows", "Rows", Required{}, {1, max_arm_count}, {.low = 1, .high = 10},
                        "Rows times columns is the number of arms."),
        declare_integer("cols", "Columns", Required{}, {1, max_arm_count}, {.low = 1, .high = 10},
                        "The number of arms in each row.")}},
      [](const JsonReader& input, int arm_count,
         const RewardFamily& reward_family) -> std::unique_ptr<Structure> {
        validate_bernoulli_or_gaussian(RankOneStructure::id, reward_family);
        const int cell_count = input.get_integer("rows") * input.get_integer("cols");
        if (cell_count != arm_count)
          throw InputError("cols", "gives a grid of " + to_text(cell_count) +
                                       " arms, but there are " + to_text(arm_count));
        return std::make_unique<RankOneStructure>(reward_family, input.get_integer("rows"),
                                                  input.get_integer("cols"));
      }};
}

}  // namespace regretlab::structured
