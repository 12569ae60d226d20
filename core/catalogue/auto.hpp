#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace regretlab {

// A numeric parameter that is either specified in the document or "auto". The policy's resolve()
// sets the automatic value.
struct Auto {
  enum class Source : std::uint8_t { omitted, automatic, specified };

  Source source = Source::omitted;
  double value = std::numeric_limits<double>::quiet_NaN();
  // The resolved value as text, if it is not a single number: "flat" or "1/√t".
  std::string_view description;

  bool is_specified() const { return source == Source::specified; }
  // A parameter that does not apply to the problem is neither specified nor resolved.
  bool is_resolved() const {
    return !is_specified() && !(description.empty() && std::isnan(value));
  }
  void set_default(double default_number) { value = is_specified() ? value : default_number; }
  void set_default(std::string_view rule_description) {
    description = is_specified() ? description : rule_description;
  }

  std::optional<double> get_number() const {
    return description.empty() ? std::optional(value) : std::nullopt;
  }
  operator double() const { return value; }
};

// The resolved "auto" values and the warning that the form shows for a policy.
struct PolicyDiagnostics {
  struct ResolvedParameter {
    std::string_view key;
    Auto setting;
  };

  std::vector<ResolvedParameter> resolved_parameters;
  // Complete sentences that explain how a user-specified parameter conflicts with the ground truth.
  std::string warning;
};

// A prior triggers a warning if the true value is more than this many prior standard deviations
// from its mean.
inline constexpr double prior_warning_z_score = 3;

// Returns the warning for a prior under which `subject` has this `z_score`; empty if `z_score` is
// at most prior_warning_z_score.
std::string format_prior_warning(const std::string& subject, double z_score);

}  // namespace regretlab
