// What the simple sparse and segment operations do for one index, or for one entry and its row.
#pragma once

#include <cstdint>

#include "core/csr.h"
#include "core/steps/dense.h"

namespace weft {

struct RowLength {
  CsrView matrix;
  int32_t* result;

  WEFT_SHARED void operator()(int64_t row) const { result[row] = static_cast<int32_t>(matrix.length(row)); }
};

struct FindOutside {
  const int32_t* values;
  int32_t least, end;
  Flag found;

  WEFT_SHARED void operator()(int64_t at) const {
    if (values[at] < least || values[at] >= end) found.raise();
  }
};

// A null array is all ones.
template <class T>
struct FindDifference {
  const T* left;
  const T* right;
  Flag found;

  WEFT_SHARED void operator()(int64_t at) const {
    if ((left ? left[at] : 1) != (right ? right[at] : 1)) found.raise();
  }
};

struct AddTotals {
  const double* totals;
  double scale;
  float* result;

  WEFT_SHARED void operator()(int64_t at) const {
    result[at] = static_cast<float>(result[at] + scale * totals[at]);
  }
};

struct EntryRow {
  int32_t* result;

  WEFT_SHARED void operator()(int32_t row, int64_t entry) const { result[entry] = row; }
};

struct EntryPosition {
  const int64_t* offsets;
  int32_t* result;

  WEFT_SHARED void operator()(int32_t row, int64_t entry) const {
    result[entry] = static_cast<int32_t>(entry - offsets[row]);
  }
};

struct DiagonalTerm {
  CsrView matrix;
  float* result;

  WEFT_SHARED void operator()(int32_t row, int64_t entry) const {
    result[entry] = matrix.indices[entry] != row ? 0 : matrix.values ? matrix.values[entry] : 1;
  }
};

struct Broadcast {
  Operation operation;
  int64_t batch, rows, entries;
  // May be null for `replace`.
  const float* values;
  const float* segment_values;
  Output result;

  WEFT_SHARED void operator()(int32_t row, int64_t entry) const {
    for (int64_t problem = 0; problem < batch; ++problem) {
      const int64_t at = problem * entries + entry;
      result.put(at, apply(operation, values ? values[at] : 0, segment_values[problem * rows + row]));
    }
  }
};

// Puts the weights of a matrix's entries in the order of its transpose's.
struct TransposeWeights {
  const int64_t* source_offsets;
  const int32_t* source_rows;
  const int32_t* source_positions;
  int64_t batch, entries;
  const float* weights;
  float* result;

  WEFT_SHARED void operator()(int64_t entry) const {
    const int64_t source = source_offsets[source_rows[entry]] + source_positions[entry];
    for (int64_t first = 0; first < batch * entries; first += entries)
      result[first + entry] = weights[first + source];
  }
};

// Many entries meet in a cell, so the CPU runs this on one thread.
struct AddToCell {
  const int32_t* indices;
  const float* weights;
  const int32_t* row_map;
  const int32_t* column_map;
  int64_t width;
  double* totals;

  WEFT_SHARED void operator()(int32_t row, int64_t entry) const {
    const int32_t line = row_map ? row_map[row] : row;
    const int32_t place = column_map ? column_map[indices[entry]] : indices[entry];
    if (line < 0 || place < 0) return;
    const double weight = weights ? weights[entry] : 1;
#ifdef __CUDA_ARCH__
    atomicAdd(&totals[line * width + place], weight);
#else
    totals[line * width + place] += weight;
#endif
  }
};

}  // namespace weft
