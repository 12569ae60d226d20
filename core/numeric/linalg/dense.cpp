#include "core/numeric/linalg/dense.hpp"

#include <algorithm>
#include <cmath>

#include "core/numeric/linalg/blocks.hpp"

namespace regretlab {

using blocks::call_outlined;

Matrix::Matrix(int row_count, int column_count)
    : row_count_(row_count),
      column_count_(column_count),
      entries_(static_cast<std::size_t>(row_count) * column_count) {}

Matrix Matrix::identity(int size) {
  Matrix matrix(size, size);
  matrix.set_scaled_identity(1);
  return matrix;
}

void Matrix::set_scaled_identity(double factor) {
  std::ranges::fill(entries_, 0);
  for (int i = 0; i < row_count_; ++i) (*this)(i, i) = factor;
}

Matrix Matrix::transposed() const {
  Matrix transpose(column_count_, row_count_);
  for (int j = 0; j < column_count_; ++j) {
    for (int i = 0; i < row_count_; ++i) transpose(j, i) = (*this)(i, j);
  }
  return transpose;
}

double dot(VectorView x, VectorView y) {
  return call_outlined(blocks::dot, x.data(), y.data(), x.size());
}

double max_abs(VectorView x) {
  double max_magnitude = 0;
  for (const double entry : x) max_magnitude = std::max(max_magnitude, std::abs(entry));
  return max_magnitude;
}

[[gnu::noinline]] void scale_vector(std::span<double> x, double factor) {
  for (double& entry : x) entry *= factor;
}

void add_scaled(std::span<double> y, double factor, VectorView x) {
  call_outlined(blocks::add_scaled, y.data(), factor, x.data(), y.size());
}

void add_outer(Matrix& m, double factor, VectorView x, VectorView y) {
  call_outlined(blocks::add_outer, m.entries().data(), x.size(), y.size(), factor, x.data(),
                y.data());
}

void multiply(const Matrix& m, VectorView x, std::span<double> out, VectorView offset) {
  call_outlined(blocks::multiply, m.entries().data(), out.size(), x.size(), x.data(), out.data(),
                offset.empty() ? nullptr : offset.data());
}

void multiply_transposed(const Matrix& m, VectorView x, std::span<double> out) {
  call_outlined(blocks::multiply_transposed, m.entries().data(), x.size(), out.size(), x.data(),
                out.data());
}

void multiply(const Matrix& m, const Matrix& x, Matrix& out) {
  for (int col = 0; col < x.cols(); ++col) multiply(m, x.column(col), out.column(col));
}

void multiply_transposed(const Matrix& m, const Matrix& x, Matrix& out) {
  for (int col = 0; col < x.cols(); ++col) multiply_transposed(m, x.column(col), out.column(col));
}

}  // namespace regretlab
