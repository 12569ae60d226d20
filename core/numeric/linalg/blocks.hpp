#pragma once

// The loops of dense.hpp, for inlining where a size is known. Matrices are column-major.
#include <Eigen/Core>
#include <cstddef>
#include <type_traits>

namespace regretlab::blocks {

template <int Size>
using Block = Eigen::Matrix<double, Size, 1>;

template <int Size>
auto map_block(const double* first_entry) {
  return Eigen::Map<const Block<Size>>(first_entry);
}

template <int Size>
auto map_block(double* first_entry) {
  return Eigen::Map<Block<Size>>(first_entry);
}

// Splits `size` rows into fixed-size blocks, which stay in registers. At the dimensions of bandit
// problems, variable-length loop overhead would exceed the cost of the arithmetic.
[[gnu::always_inline]] inline void for_each_block(std::size_t size, auto visit) {
  std::size_t row = 0;
  for (; row + 8 <= size; row += 8) visit.template operator()<8>(row);
  switch (size - row) {
    case 1:
      return visit.template operator()<1>(row);
    case 2:
      return visit.template operator()<2>(row);
    case 3:
      return visit.template operator()<3>(row);
    case 4:
      return visit.template operator()<4>(row);
    case 5:
      return visit.template operator()<5>(row);
    case 6:
      return visit.template operator()<6>(row);
    case 7:
      return visit.template operator()<7>(row);
    default:
      return;
  }
}

// Calls one shared, non-inlined copy of loop(arguments...). Scalar arguments are passed in
// registers; WebAssembly passes a span through memory, where copying it stalls the processor.
template <class Loop>
[[gnu::noinline, gnu::flatten]] auto call_outlined(Loop /*loop*/, auto... arguments) {
  return Loop{}(arguments...);
}

// Calls loop(size, arguments...), with an unrolled instantiation for each size up to `Size`.
template <class Loop, std::size_t Size = 8>
struct UnrolledLoop {
  [[gnu::always_inline]] auto operator()(std::size_t size, auto... arguments) const {
    if constexpr (Size == 1) {
      return Loop{}(size, arguments...);
    } else {
      return size == Size ? Loop{}(std::integral_constant<std::size_t, Size>{}, arguments...)
                          : UnrolledLoop<Loop, Size - 1>{}(size, arguments...);
    }
  }
};

template <class Loop>
auto call_unrolled(Loop /*loop*/, std::size_t size, auto... arguments) {
  return call_outlined(UnrolledLoop<Loop>{}, size, arguments...);
}

inline constexpr auto dot = [] [[gnu::always_inline]] (const double* x, const double* y,
                                                       auto size) {
  double sum = 0;
  for_each_block(size, [&]<int Size>(std::size_t row) {
    sum += map_block<Size>(x + row).dot(map_block<Size>(y + row));
  });
  return sum;
};

inline constexpr auto add_scaled = [] [[gnu::always_inline]] (double* y, double factor,
                                                              const double* x, auto size) {
  for_each_block(size, [&]<int Size>(std::size_t row) {
    map_block<Size>(y + row) += factor * map_block<Size>(x + row);
  });
};

inline constexpr auto add_outer = [] [[gnu::always_inline]] (double* m, auto row_count,
                                                             auto column_count, double factor,
                                                             const double* x, const double* y) {
  for_each_block(row_count, [&]<int Size>(std::size_t row) {
    const Block<Size> scaled_block = factor * map_block<Size>(x + row);
    for (std::size_t col = 0; col < column_count; ++col)
      map_block<Size>(m + row + col * row_count) += y[col] * scaled_block;
  });
};

// out = offset + M (factor x). The offset may be null.
inline constexpr auto multiply =
    [] [[gnu::always_inline]] (const double* m, auto row_count, auto column_count, const double* x,
                               double* out, const double* offset = nullptr, double factor = 1) {
      for_each_block(row_count, [&]<int Size>(std::size_t row) {
        Block<Size> sum = Block<Size>::Zero();
        if (offset != nullptr) sum = map_block<Size>(offset + row);
        for (std::size_t col = 0; col < column_count; ++col)
          sum += (factor * x[col]) * map_block<Size>(m + row + col * row_count);
        map_block<Size>(out + row) = sum;
      });
    };

inline constexpr auto multiply_transposed = [] [[gnu::always_inline]] (
                                                const double* m, auto row_count, auto column_count,
                                                const double* x, double* out) {
  for_each_block(row_count, [&]<int Size>(std::size_t row) {
    const Block<Size> segment = map_block<Size>(x + row);
    for (std::size_t col = 0; col < column_count; ++col) {
      const double term = segment.dot(map_block<Size>(m + row + col * row_count));
      out[col] = row == 0 ? term : out[col] + term;
    }
  });
};

}  // namespace regretlab::blocks
