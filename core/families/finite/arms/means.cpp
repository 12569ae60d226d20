#include <cmath>
#include <nlohmann/json.hpp>

#include "core/catalogue/argument_reader.hpp"
#include "core/catalogue/declare.hpp"
#include "core/catalogue/input_error.hpp"
#include "core/families/finite/arms/means.hpp"
#include "core/numeric/util/rounding.hpp"

namespace regretlab::finite {
namespace {

std::vector<Kind> make_generator_kinds(Range range, Range slider_range) {
  const Parameter arm_count_parameter{.key = "arms",
                                      .label = "Arms",
                                      .type = Type::integer,
                                      .default_value = 10.0,
                                      .range = {.low = 1, .high = limits::max_arm_count},
                                      .slider_range = {.low = 2, .high = 1000},
                                      .help = "The number of arms."};
  const auto declare_mean = [&](std::string_view key, std::string_view label, double default_value,
                                std::string_view help) {
    return Parameter{.key = key,
                     .label = label,
                     .default_value = default_value,
                     .range = range,
                     .slider_range = slider_range,
                     .help = help};
  };
  const double range_width = range.high - range.low;
  return {
      {.metadata = {.id = "evenly-spaced",
                    .title = "Evenly spaced",
                    .summary = "The means are equally spaced from the first to the last."},
       .parameters = {arm_count_parameter,
                      declare_mean("from", "First mean", 0.05, "The first arm's mean."),
                      declare_mean("to", "Last mean", 0.95, "The last arm's mean.")}},
      {.metadata = {.id = "one-best",
                    .title = "One best, the rest equal",
                    .summary = "The first arm's mean exceeds every other mean by the same gap."},
       .parameters =
           {arm_count_parameter,
            declare_mean("best", "First mean", 0.5, "The first arm's mean."),
            {.key = "gap",
             .label = "Gap",
             .default_value = 0.1,
             .range = {.low = -range_width, .high = range_width},
             .slider_range = {.low = 0, .high = (slider_range.high - slider_range.low) / 2},
             .help = "How far the other arms lie below the first. If negative, they lie above."}}},
      {.metadata =
           {.id = "random",
            .title = "Random, drawn once",
            .summary =
                "The means are drawn uniformly at random once, and are the same in every run."},
       .parameters = {arm_count_parameter,
                      declare_mean("low", "Lowest", 0, "The lower end of the range."),
                      declare_mean("high", "Highest", 1, "The upper end of the range."),
                      {.key = "seed",
                       .label = "Seed of the means",
                       .type = Type::integer,
                       .default_value = 1.0,
                       .range = {.low = 0, .high = limits::max_seed},
                       .help = "Each seed gives different means."}}}};
}

std::vector<double> generate_means(const Json& generator, Range range) {
  const auto get_number = [&](const char* key) { return generator[key].get<double>(); };
  std::vector<double> means(generator["arms"].get<int>());
  if (generator["kind"] == "evenly-spaced") {
    const double first_mean = get_number("from");
    const double last_mean = get_number("to");
    const auto step_count = static_cast<double>(std::max<std::size_t>(means.size() - 1, 1));
    for (double step_index = 0; double& mean : means) {
      mean = round_to_scale(std::lerp(first_mean, last_mean, step_index++ / step_count),
                            std::max(std::abs(first_mean), std::abs(last_mean)));
    }
  } else if (generator["kind"] == "one-best") {
    const double best_mean = get_number("best");
    const double other_mean = round_to_scale(best_mean - get_number("gap"),
                                             std::abs(best_mean) + std::abs(get_number("gap")));
    if (other_mean < range.low || other_mean > range.high) {
      throw InputError("gap", "puts the other means at " + to_text(other_mean) +
                                  ", which is not between " + to_text(range.low) + " and " +
                                  to_text(range.high));
    }
    std::ranges::fill(means, other_mean);
    means.front() = best_mean;
  } else {
    const double low = get_number("low");
    const double high = get_number("high");
    if (high < low) throw InputError("high", "must be at least `low`, which is " + to_text(low));
    Rng rng(Key(generator["seed"].get<std::uint64_t>()).child(Purpose::generated_means));
    for (double& mean : means) mean = std::lerp(low, high, rng.uniform());
  }
  return means;
}

ArmSpecification read_fixed_arms(const Json& environment, Range range) {
  if (environment.contains("prior")) {
    throw InputError("prior", "cannot be used with `means`; give `arms` with it instead");
  }
  const Json& means_input = environment["means"];
  const auto means =
      means_input.is_array()
          ? means_input.get<std::vector<double>>()
          : prefix_error_path("means", [&] { return generate_means(means_input, range); });
  if (environment.contains("arms")) {
    throw InputError("arms", "cannot be used with `means`, which already sets the number of arms");
  }
  return {.arm_count = static_cast<int>(means.size()),
          .means = means,
          .draw_means = [means](Rng&, std::span<double> output_means) {
            std::ranges::copy(means, output_means.begin());
          }};
}

ArmSpecification read_random_arms(const Json& environment, MeanPrior prior) {
  if (!environment.contains("arms") && !environment.contains("prior")) {
    throw InputError("means", "is missing; give it, or `arms` with `prior`");
  }
  if (!environment.contains("arms")) throw InputError("arms", "is missing; `prior` needs it");
  if (!environment.contains("prior")) throw InputError("prior", "is missing; `arms` needs it");
  const auto arm_count = environment["arms"].get<int>();
  std::array<PerArm, 2> prior_parameters;
  prefix_error_path("prior", [&] {
    for (std::size_t index = 0; index < 2; ++index)
      ArgumentReader(environment["prior"], arm_count)
          .read_value({.key = prior.keys[index]}, prior_parameters[index]);
  });
  std::vector<Gaussian> moments(arm_count);
  for (int arm = 0; arm < arm_count; ++arm)
    moments[arm] = prior.compute_moments(prior_parameters[0][arm], prior_parameters[1][arm]);
  return {.arm_count = arm_count,
          .draw_means =
              [prior_parameters, draw_mean = prior.draw_mean](Rng& rng,
                                                              std::span<double> output_means) {
                for (int arm = 0; double& mean : output_means) {
                  mean = draw_mean(prior_parameters[0][arm], prior_parameters[1][arm], rng);
                  ++arm;
                }
              },
          .moments = moments};
}

}  // namespace

std::vector<Parameter> make_arm_parameters(Range range, Range slider_range,
                                           std::vector<Parameter> prior_parameters) {
  for (Parameter& parameter : prior_parameters) parameter.type = Type::per_arm;
  return {{.key = "means",
           .label = "Means",
           .type = Type::numbers,
           .default_value = Omitted{},
           .range = range,
           .slider_range = slider_range,
           .help = "Each arm's mean reward: a list, or a generator that keeps links short.",
           .kinds = make_generator_kinds(range, slider_range)},
          {.key = "arms",
           .label = "Arms",
           .type = Type::integer,
           .default_value = Omitted{},
           .range = {.low = 1, .high = limits::max_arm_count},
           .slider_range = {.low = 2, .high = 1000},
           .help = "How many means to draw from the prior."},
          {.key = "prior",
           .label = "Prior",
           .type = Type::object,
           .default_value = Omitted{},
           .help = "Each run draws its own means from this distribution. Give it with the number "
                   "of arms, instead of the means.",
           .fields = std::move(prior_parameters)},
          declare_names()};
}

ArmSpecification read_arms(const Json& environment, Range range, MeanPrior prior) {
  ArmSpecification arms = environment.contains("means") ? read_fixed_arms(environment, range)
                                                        : read_random_arms(environment, prior);
  check_name_count(environment, arms.arm_count);
  return arms;
}

}  // namespace regretlab::finite
