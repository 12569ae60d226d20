#pragma once

#include <cstdint>
#include <vector>
#include <xsimd/xsimd.hpp>

namespace regretlab {

// WebAssembly's vector width, used natively too.
inline constexpr int lane_count = 4;
using Floats = xsimd::make_sized_batch_t<float, lane_count>;
using Doubles = xsimd::make_sized_batch_t<double, 2>;
using Words = xsimd::make_sized_batch_t<std::uint32_t, lane_count>;
using Ints = xsimd::make_sized_batch_t<std::int32_t, lane_count>;

// Permutations that exchange adjacent lanes, or the two halves.
inline Floats swap_neighbours(Floats x) {
  return xsimd::swizzle(x, xsimd::batch_constant<std::uint32_t, Floats::arch_type, 1, 0, 3, 2>{});
}

inline Floats swap_halves(Floats x) {
  return xsimd::swizzle(x, xsimd::batch_constant<std::uint32_t, Floats::arch_type, 2, 3, 0, 1>{});
}

// Returns all ones in the lanes where `condition` is true, and zero elsewhere.
inline Words to_mask(Floats::batch_bool_type condition) {
  return xsimd::bitwise_cast<std::uint32_t>(xsimd::bitwise_cast(condition));
}

// One float for each item, padded so that it can be read four at a time.
class FloatColumn {
 public:
  explicit FloatColumn(int size, float value = 0)
      : values_((size + lane_count - 1) / lane_count * lane_count, value) {}

  float& operator[](int item_index) { return values_[item_index]; }
  float operator[](int item_index) const { return values_[item_index]; }
  float* data() { return values_.data(); }
  const float* data() const { return values_.data(); }

  // `first_item` is a multiple of four.
  Floats load(int first_item) const { return Floats::load_unaligned(&values_[first_item]); }
  void store(int first_item, Floats values) { values.store_unaligned(&values_[first_item]); }

 private:
  std::vector<float> values_;
};

}  // namespace regretlab
