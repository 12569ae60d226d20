#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/numeric/distributions/perturbation.hpp"

namespace regretlab::bandit {

enum class Potential : std::uint8_t { negentropy, tsallis, log_barrier, quadratic };
inline constexpr std::array<std::string_view, 4> potential_names{"negentropy", "tsallis",
                                                                 "log-barrier", "quadratic"};

// Whether a learner observes only the played arm's loss, or every arm's.
enum class Feedback : std::uint8_t { bandit, full };

// The state behind the latest choice of a learner that estimates each arm's total loss.
struct FtrlState {
  std::vector<double> total_losses;
  Feedback feedback;
  double eta = 0;
  // FTRL has a `potential`. Otherwise the learner is FTPL, with these `draws` of `noise`.
  std::optional<Potential> potential;
  Perturbation noise = Perturbation::gumbel;
  std::vector<double> draws;
};

}  // namespace regretlab::bandit
