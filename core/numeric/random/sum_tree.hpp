#pragma once

#include <array>
#include <bit>
#include <vector>

#include "core/numeric/random/rng.hpp"

namespace regretlab {

// Weights that can be updated and sampled in logarithmic time. Node i is the sum of nodes 2i and 2i
// + 1. Sums are always recomputed from their children, so rounding errors do not accumulate.
class SumTree {
 public:
  explicit SumTree(int size)
      : size_(size), leaf_count_(round_up_to_power_of_four(size)), sums_(2 * leaf_count_) {}

  double operator[](int item_index) const { return sums_[leaf_count_ + item_index]; }
  double total() const { return sums_[1]; }

  void fill_weights(auto get_weight) {
    for (int item_index = 0; item_index < size_; ++item_index)
      sums_[leaf_count_ + item_index] = get_weight(item_index);
    for (int node_index = leaf_count_ - 1; node_index > 0; --node_index)
      sums_[node_index] = sums_[2 * node_index] + sums_[2 * node_index + 1];
  }

  void set_weight(int item_index, double weight) {
    double* const sums = sums_.data();
    int node_index = leaf_count_ + item_index;
    for (; node_index > 1; node_index /= 2) {
      sums[node_index] = weight;
      weight += sums[node_index ^ 1];
    }
    sums[1] = weight;
  }

  // Never returns an item of weight 0. total() must be positive.
  int draw_index(Rng& rng) const {
    const double* const sums = sums_.data();
    for (;;) {
      const double target_mass = rng.uniform() * total();
      double prefix_sum = 0;
      int node_index = 1;
      // Descends two levels at a time without branches, which would be unpredictable.
      while (node_index < leaf_count_) {
        const double* const grandchildren = sums + 4 * node_index;
        const std::array<double, 4> starts{prefix_sum, prefix_sum + grandchildren[0],
                                           prefix_sum + sums[2 * node_index],
                                           prefix_sum + (sums[2 * node_index] + grandchildren[2])};
        const int child_index = int{target_mass >= starts[1]} + int{target_mass >= starts[2]} +
                                int{target_mass >= starts[3]};
        prefix_sum = starts[child_index];
        node_index = 4 * node_index + child_index;
      }
      if (sums[node_index] > 0) return node_index - leaf_count_;
    }
  }

 private:
  static int round_up_to_power_of_four(int size) {
    return 1 << ((std::bit_width(static_cast<unsigned>(size - 1)) + 1) & ~1);
  }

  int size_;
  int leaf_count_;
  std::vector<double> sums_;
};

}  // namespace regretlab
