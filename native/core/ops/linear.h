// Dense linear algebra on tables of float32 that are stored row by row.
#pragma once

#include <cstdint>
#include <functional>

#include "core/context.h"
#include "core/csr.h"

namespace weft {

// The side of the tiles that an inverse is made in.
inline constexpr int kInverseTile = 128;
// The width of a table that sparse rows are multiplied with is a multiple of this.
inline constexpr int kTableLanes = 16;

// Some rows of a sparse matrix, in any order. An entry without a value is 1.
struct ChosenRows {
  CsrView matrix;
  const int32_t* rows;
  int64_t count;

  WEFT_SHARED int64_t begin(int64_t at) const { return matrix.offsets[rows[at]]; }
  WEFT_SHARED int64_t end(int64_t at) const { return matrix.offsets[rows[at] + 1]; }
  WEFT_SHARED float weight(int64_t entry) const { return matrix.values ? matrix.values[entry] : 1; }
};

// Renumbers indices. One that comes out as −1, or as anything else outside [0, count), is left out.
struct Places {
  // Null: each keeps its number.
  const int32_t* map;
  int32_t count;

  WEFT_SHARED int32_t of(int32_t index) const {
    const int32_t place = map ? map[index] : index;
    return static_cast<uint32_t>(place) < static_cast<uint32_t>(count) ? place : -1;
  }
};

// result += left · right, where `columns` places the columns of `right`, and its count is the result's width.
struct SparseRowProduct {
  ChosenRows left;
  CsrView right;
  Places columns;
  float* result;
  // Row r needs only its columns up to this + r. Then `columns` must keep the order of those that it keeps.
  int64_t last_column;
  // Each cell takes its terms in the order of `left`. Then no two columns may share a place.
  bool in_order;
};

void add_row_products(cpu::Context& context, const SparseRowProduct& request);
void add_row_products(cuda::Context& context, const SparseRowProduct& request);

// result = left · table, where `lines` gives the table's row for each column of `left`.
struct DenseRowProduct {
  ChosenRows left;
  Places lines;
  const float* table;
  int64_t width;
  float* result;
  // (width, 1), or (1, the number of rows) for the transpose.
  int64_t row_stride, column_stride;
};

void multiply_rows(cpu::Context& context, const DenseRowProduct& request);
void multiply_rows(cuda::Context& context, const DenseRowProduct& request);

// Becomes the whole inverse of itself + ridge · I, which must be positive definite, or else the result has
// NaN. Only the lower triangle is read.
struct Inversion {
  float* matrix;
  // A multiple of kInverseTile.
  int64_t size;
  float ridge;
  // Receives the result's.
  float* diagonal;
  std::function<void(double fraction)> on_progress;
};

void invert_positive(cpu::Context& context, const Inversion& request);
void invert_positive(cuda::Context& context, const Inversion& request);

// The k largest of table(r, c) · scales[c] in each row, as TopItems lists them. NaN is passed over.
struct TopOfRows {
  const float *table, *scales;
  int64_t count, width;
  int k;
  int32_t* columns;
  float* scores;
};

void top_of_rows(cpu::Context& context, const TopOfRows& request);
void top_of_rows(cuda::Context& context, const TopOfRows& request);

}  // namespace weft
