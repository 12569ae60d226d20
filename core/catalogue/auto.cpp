#include "core/catalogue/auto.hpp"

#include <cmath>

#include "core/catalogue/input_error.hpp"

namespace regretlab {

std::string format_prior_warning(const std::string& subject, double z_score) {
  if (z_score <= prior_warning_z_score) return {};
  return "Its prior is far from the truth: " + subject + " lies about " +
         to_text(std::round(z_score)) + " of the prior's standard deviations from its centre.";
}

}  // namespace regretlab
