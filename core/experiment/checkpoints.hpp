#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace regretlab {

// Returns the rounds at which runs are recorded: each of the first 100, then multiples of a step of
// 1, 2 or 5 times a power of ten, at most 5% apart (for a log axis) and at most 1% of `horizon`
// apart (for a linear axis), then `horizon`.
inline std::vector<std::int64_t> compute_checkpoints(std::int64_t horizon) {
  std::vector<std::int64_t> rounds;
  for (std::int64_t round = 1; round < horizon;) {
    rounds.push_back(round);
    const std::int64_t max_step = round < 100 ? 1 : std::min(round / 20, horizon / 100);
    std::int64_t step = 1;
    while (step * 10 <= max_step) step *= 10;
    if (step * 5 <= max_step) {
      step *= 5;
    } else if (step * 2 <= max_step) {
      step *= 2;
    }
    round = (round / step + 1) * step;
  }
  rounds.push_back(horizon);
  return rounds;
}

}  // namespace regretlab
