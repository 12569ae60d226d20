#pragma once

#include <span>
#include <vector>

#include "core/families/semibandit/action_set.hpp"

namespace regretlab::semibandit {

// Geometric resampling: the number of redraws until a coordinate is selected again estimates its
// inverse probability.
class GeometricResampler {
 public:
  explicit GeometricResampler(double max_draw_count) : max_draw_count_(max_draw_count) {}

  // Adds the loss estimates to `total_losses` after the last redraw. Returns the number of redraws.
  double add_loss_estimates(const Action& action, VectorView losses, Vector& total_losses,
                            auto redraw_action, auto is_selected) {
    // A coordinate with zero loss needs no redraws.
    pending_coordinates_.resize(action.size());
    int pending_count = 0;
    for (std::size_t index = 0; index < action.size(); ++index) {
      pending_coordinates_[pending_count] = {.coordinate = action[index], .loss = losses[index]};
      pending_count += losses[index] > 0 ? 1 : 0;
    }
    const std::span active_entries(pending_coordinates_.data(), pending_count);
    double draw_count = 1;
    for (; pending_count > 0 && draw_count < max_draw_count_; draw_count += 1) {
      redraw_action();
      pending_count = 0;
      for (PendingCoordinate& entry : active_entries) {
        entry.is_pending &= is_selected(entry.coordinate) ? 0 : 1;
        entry.draw_count += entry.is_pending;
        pending_count += entry.is_pending;
      }
    }
    for (const PendingCoordinate& entry : active_entries)
      total_losses[entry.coordinate] += entry.draw_count * entry.loss;
    return draw_count - 1;
  }

 private:
  struct PendingCoordinate {
    int coordinate;
    int is_pending = 1;
    double loss;
    double draw_count = 1;
  };

  double max_draw_count_;
  std::vector<PendingCoordinate> pending_coordinates_;
};

}  // namespace regretlab::semibandit
