#include "core/families/finite/arms/unbounded_arms.hpp"

namespace regretlab::finite {

std::vector<Parameter> make_unbounded_arm_parameters(Range range, Range slider_range,
                                                     double prior_mean) {
  const Range prior_mean_range{range.low < 0 ? range.low : 1e-9, range.high};
  return make_arm_parameters(
      range, slider_range,
      {declare_number("mean", "Prior mean", prior_mean, prior_mean_range, slider_range,
                      "The mean of the distribution that the arms' means are drawn from."),
       declare_number("variance", "Prior variance", 1.0, variance_range, {0.01, 100},
                      "The variance of the distribution that the arms' means are drawn from.")});
}

}  // namespace regretlab::finite
