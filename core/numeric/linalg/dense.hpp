#pragma once

// Small dense linear algebra. Eigen is hidden behind this header, so that its templates are
// compiled and shipped only once. Functions that write to an argument do not allocate.
#include <cstddef>
#include <span>
#include <vector>

namespace regretlab {

using Vector = std::vector<double>;
using VectorView = std::span<const double>;

// A column-major matrix.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int row_count, int column_count);
  static Matrix identity(int size);

  int rows() const { return row_count_; }
  int cols() const { return column_count_; }
  bool empty() const { return entries_.empty(); }

  double& operator()(int row, int col) { return entries_[col * row_count_ + row]; }
  double operator()(int row, int col) const { return entries_[col * row_count_ + row]; }
  std::span<double> column(int col) { return entries().subspan(col * row_count_, row_count_); }
  VectorView column(int col) const { return entries().subspan(col * row_count_, row_count_); }
  std::span<double> entries() { return entries_; }
  VectorView entries() const { return entries_; }

  void set_scaled_identity(double factor);
  Matrix transposed() const;

 private:
  int row_count_ = 0;
  int column_count_ = 0;
  Vector entries_;
};

double dot(VectorView x, VectorView y);
double max_abs(VectorView x);
void scale_vector(std::span<double> x, double factor);

// y += factor x.
void add_scaled(std::span<double> y, double factor, VectorView x);

// M += factor x y'.
void add_outer(Matrix& m, double factor, VectorView x, VectorView y);

// out = M x + offset, or out = M'x. `offset` may be empty, and `out` must not alias an input.
void multiply(const Matrix& m, VectorView x, std::span<double> out, VectorView offset = {});
void multiply_transposed(const Matrix& m, VectorView x, std::span<double> out);
void multiply(const Matrix& m, const Matrix& x, Matrix& out);
void multiply_transposed(const Matrix& m, const Matrix& x, Matrix& out);

}  // namespace regretlab
