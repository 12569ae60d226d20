#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "core/numeric/argmax/simd_argmax.hpp"
#include "core/numeric/distributions/distributions.hpp"
#include "core/numeric/random/beta_lanes.hpp"
#include "core/numeric/random/sum_tree.hpp"

namespace regretlab {

// Samples the argmax of independent Beta variates exactly, without generating most of them. Shapes
// must be at least 1.
//
// Only variates above a threshold are generated. A Beta density is log-concave, so above the
// threshold it lies under an exponential or constant envelope of mass q. With probability q an item
// proposes a point from its envelope, and rejection sampling converts that to its own distribution
// above the threshold. One Poisson process selects the items that propose. Items with q >= 0.3 are
// sampled directly. If no variate exceeds the threshold, all are sampled conditional on being below
// it.
class BetaArgmax {
 public:
  explicit BetaArgmax(const std::vector<Beta>& distributions);

  const Beta& operator[](int item_index) const { return items_[item_index].distribution; }
  void set_distribution(int item_index, Beta distribution);
  int argmax(Ties ties, PolicyRng& rng);

  // Like argmax(), after each draw is replaced by lower_draw(item_index, draw), which is at most
  // the draw. Only draws that could still be the maximum are lowered, each at most once.
  using LowerDraw = std::function<double(int item_index, double draw)>;
  int sample_lowered_argmax(const LowerDraw& lower_draw, PolicyRng& rng);

  // Returns every item's draw for the latest argmax. Skipped draws are sampled from their
  // conditional distribution.
  std::vector<double> complete_draws() const;

 private:
  struct ItemState {
    Beta distribution;
    double log_normaliser = 0;
    double last_proposal_round = 0;
    bool is_direct = false;
  };

  // The density is at most exp(log_height - decay (x - threshold)), where `decay` may be 0.
  struct Envelope {
    double log_height;
    double decay;
  };

  // The rounds that use one threshold, divided into blocks.
  struct Epoch {
    double start_round = 0;
    double end_round = 8;
    double block_length = 4;
    double block_count = 0;
    double miss_count = 0;
    double block_minimum = 1;  // The smallest winning draw in the current block.
    double block_minimum_sum = 0;
  };

  Envelope compute_envelope(const ItemState& item) const;
  double compute_proposal_rate(int item_index);
  void propose_draw(int item_index, Rng& rng);
  void draw_above_threshold(PolicyRng& rng);
  int sample_argmax_below(Ties ties, PolicyRng& rng);
  void record_maximum(double value);
  void set_threshold(double threshold);

  std::vector<ItemState> items_;
  BetaLanes sampler_;
  SimdArgmax draws_below_;
  SumTree rates_;
  std::vector<int> direct_items_;
  std::vector<std::pair<double, int>> draws_above_;
  bool has_drawn_below_ = false;
  double round_ = 0;
  double threshold_ = 1;
  double log_threshold_ = 0;
  double log_complement_ = 0;    // ln(1 - threshold_).
  double latest_threshold_ = 1;  // The threshold of the latest argmax.
  Epoch epoch_;
};

}  // namespace regretlab
