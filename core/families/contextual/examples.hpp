#pragma once

#include "core/numeric/linalg/dense.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab::contextual {

// Table of labelled feature rows. Only the environment reads the labels.
class Examples {
 public:
  // Each row of `table` holds a 1-based label followed by the features.
  Examples(Matrix table, bool should_standardise, bool has_intercept);

  int get_row_count() const { return table_.rows(); }
  int get_feature_count() const { return table_.cols() - 1; }
  int get_dimension() const { return get_feature_count() + (has_intercept_ ? 1 : 0); }
  // Returns the 0-based label of row `row_index`.
  int get_label(int row_index) const { return static_cast<int>(table_(row_index, 0)) - 1; }
  double get_feature(int row_index, int feature_index) const {
    return table_(row_index, feature_index + 1);
  }

  // Column r is row r's context. Built lazily, since document validation does not need it.
  const Matrix& contexts() const;

 private:
  Matrix table_;
  bool should_standardise_;
  bool has_intercept_;
  mutable Matrix contexts_;
};

// Generates a table with two features: one centre per label on the unit circle, plus normal noise
// of standard deviation `spread`.
Matrix generate_clusters(int row_count, int label_count, double spread, Rng rng);

}  // namespace regretlab::contextual
