#include <numbers>

#include "core/bandit/scenarios/adversarial_scenario.hpp"
#include "core/families/finite/policy.hpp"

namespace regretlab::finite {
namespace {

std::vector<Parameter> make_sinusoid_parameters() {
  return {declare_list("centres", "Centres", Required{}, {0, 1},
                       "Each arm's mean loss over a whole period."),
          declare_number("amplitude", "Amplitude", 0.3, {.low = 0, .high = 0.5},
                         {.low = 0, .high = 0.5},
                         "The largest distance of each mean loss from its centre."),
          make_period_parameter(
              "The number of rounds in one cycle. The arms' phases are evenly spaced."),
          make_noisy_parameter()};
}

LossSchedule read_sinusoid(const JsonReader& reader) {
  const Vector centres = reader.get_list("centres");
  const double amplitude = reader.get_number("amplitude");
  for (std::size_t arm = 0; arm < centres.size(); ++arm) {
    if (std::abs(centres[arm] - 0.5) + amplitude <= 0.5 + 1e-12) continue;
    throw InputError("centres" + format_subscript(arm),
                     "would swing outside [0, 1] at an amplitude of " + to_text(amplitude));
  }
  const auto compute_means = [centres, amplitude, period = reader.get_number("period")](
                                 std::int64_t round, std::span<double> mean_losses) -> VectorView {
    const double phase = std::fmod(static_cast<double>(round), period) / period;
    for (std::size_t arm = 0; arm < mean_losses.size(); ++arm) {
      const double phase_offset =
          static_cast<double>(arm) / static_cast<double>(mean_losses.size());
      const double displacement =
          amplitude * std::sin(2 * std::numbers::pi * (phase + phase_offset));
      mean_losses[arm] = std::clamp(centres[arm] + displacement, 0.0, 1.0);
    }
    return mean_losses;
  };
  return {.column_count = static_cast<int>(centres.size()),
          .get_means = compute_means,
          .is_noisy = reader.get_flag("noisy")};
}

std::unique_ptr<Scenario> make_sinusoid_scenario(const Json& environment, std::int64_t horizon) {
  return make_schedule_scenario(environment, horizon, read_sinusoid(JsonReader(environment)));
}

}  // namespace

[[clang::minsize]] EnvironmentKind declare_sinusoid_environment() {
  return {
      .kind = {{.id = "sinusoid",
                .title = "Sinusoidal losses",
                .summary =
                    "Each arm's mean loss rises and falls, so the best arm changes periodically.",
                .formulas =
                    {{.tex = R"(c_a + A \sin 2\pi \left(\frac{t}{T} + \frac{a - 1}{k}\right))"}}},
               make_sinusoid_parameters()},
      .traits = {bounded},
      .families = {"finite"},
      .make_scenario = make_sinusoid_scenario};
}

}  // namespace regretlab::finite
