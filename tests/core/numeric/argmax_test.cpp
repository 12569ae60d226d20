#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/numeric/argmax/simd_argmax.hpp"

namespace regretlab {
namespace {

// Negative scores with many ties. The padding is 0, so it would be the maximum if it were not
// masked.
TEST(Argmax, VectorAndScalarFormsPickTheSameItem) {
  Rng rng(Key(1));
  for (int size = 1; size < 270; ++size) {
    FloatColumn values(size);
    std::vector<float> sorted_values;
    Argmax scalar_argmax;
    for (int item_index = size - 1; item_index >= 0; --item_index) {
      values[item_index] = -1.0F - static_cast<float>(rng.uniform_int(1 + size / 3));
      sorted_values.push_back(values[item_index]);
      scalar_argmax.add_candidate(item_index, values[item_index]);
    }
    std::ranges::sort(sorted_values, std::greater{});
    SimdArgmax simd_argmax(size);
    for (const Ties ties : {Ties::first, Ties::random, Ties::random}) {
      Rng rng_copy = rng;
      const int picked_item =
          simd_argmax.argmax([&](int first_item) { return values.load(first_item); }, ties, rng);
      ASSERT_EQ(values[picked_item], sorted_values.front());
      ASSERT_EQ(picked_item, scalar_argmax.pick_item(ties, rng_copy));
    }
    if (size > 1) ASSERT_EQ(simd_argmax.find_second_largest(), sorted_values[1]);
  }
}

TEST(Argmax, TiesAreUniformOrFirst) {
  FloatColumn values(200);
  for (const int item_index : {3, 64, 199}) values[item_index] = 1;
  const auto load_scores = [&](int first_item) { return values.load(first_item); };
  SimdArgmax simd_argmax(200);
  Rng rng(Key(2));
  std::map<int, int> win_counts;
  for (int trial_index = 0; trial_index < 3000; ++trial_index)
    ++win_counts[simd_argmax.argmax(load_scores, Ties::random, rng)];
  ASSERT_EQ(win_counts.size(), 3);
  for (const auto& [item_index, win_count] : win_counts)
    EXPECT_NEAR(win_count, 1000, 110) << item_index;
  EXPECT_EQ(simd_argmax.argmax(load_scores, Ties::first, rng), 3);
}

}  // namespace
}  // namespace regretlab
