#include "core/numeric/optimisation/root.hpp"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>

namespace regretlab {

std::pair<double, double> bracket_root(const std::function<double(double)>& f, double low,
                                       double high) {
  const double f_low = f(low);
  if (f_low >= 0 || low >= high) return {low, low};
  const double f_high = f(high);
  if (f_high <= 0) return {high, high};
  const double min_width = 1e-14 * (high - low);
  const auto has_converged = [min_width](double a, double b) {
    return b - a <= std::max(min_width, 1e-14 * std::abs(a));
  };
  // The bracket is validated above, and Boost's error messages would link all of iostream into the
  // binary.
  using IgnoreDomainError = boost::math::policies::policy<
      boost::math::policies::domain_error<boost::math::policies::ignore_error>>;
  std::uintmax_t max_iterations = 150;
  return boost::math::tools::toms748_solve(std::cref(f), low, high, f_low, f_high, has_converged,
                                           max_iterations, IgnoreDomainError{});
}

}  // namespace regretlab
