// Small dense algebra on vectors and square matrices whose width is a multiple of kLanes.
#pragma once

#include "core/ops/als.h"
#include "cpu/simd/vector.h"

namespace weft::cpu {
namespace {

inline void fill_zero(float* values, int count) {
  for (int at = 0; at < count; at += kLanes) store(values + at, splat(0));
}

inline void copy(float* to, const float* from, int count) {
  for (int at = 0; at < count; at += kLanes) store(to + at, load(from + at));
}

inline float dot(const float* a, const float* b, int width) {
  Floats sum = splat(0);
  for (int at = 0; at < width; at += kLanes) sum = multiply_add(load(a + at), load(b + at), sum);
  return sum_lanes(sum);
}

// to = scale·from + plus
inline void scale_add(float* to, float scale, const float* from, const float* plus, int width) {
  for (int at = 0; at < width; at += kLanes)
    store(to + at, multiply_add(splat(scale), load(from + at), load(plus + at)));
}

// out[first ..) += sign · Σ_k scales[k] · rows[k][first ..), for k < count
template <int Vectors = 8>
inline void add_combination(float* out, float sign, const float* scales, const float* rows, int count,
                            int first, int width) {
  for (; first + Vectors * kLanes <= width; first += Vectors * kLanes) {
    Floats sums[Vectors];
    for (int v = 0; v < Vectors; ++v) sums[v] = splat(0);
    for (int k = 0; k < count; ++k) {
      const Floats scale = splat(scales[k]);
      for (int v = 0; v < Vectors; ++v)
        sums[v] = multiply_add(scale, load(rows + k * width + first + v * kLanes), sums[v]);
    }
    for (int v = 0; v < Vectors; ++v) {
      store(out + first + v * kLanes, multiply_add(splat(sign), sums[v], load(out + first + v * kLanes)));
    }
  }
  if constexpr (Vectors > 1) add_combination<Vectors / 2>(out, sign, scales, rows, count, first, width);
}

// Four rows of leftᵀ·right, from column `first` on, kept in registers over all `count` terms.
template <int Vectors = 3>
inline void add_product_rows(float* out, const float* left, const float* right, int count, int first,
                             int width) {
  for (; first + Vectors * kLanes <= width; first += Vectors * kLanes) {
    Floats sums[4][Vectors];
    for (int r = 0; r < 4; ++r) {
      for (int v = 0; v < Vectors; ++v) sums[r][v] = splat(0);
    }
    for (int k = 0; k < count; ++k) {
      Floats columns[Vectors];
      for (int v = 0; v < Vectors; ++v) columns[v] = load(right + k * width + first + v * kLanes);
      for (int r = 0; r < 4; ++r) {
        const Floats scale = splat(left[k * width + r]);
        for (int v = 0; v < Vectors; ++v) sums[r][v] = multiply_add(scale, columns[v], sums[r][v]);
      }
    }
    for (int r = 0; r < 4; ++r) {
      float* line = out + r * width + first;
      for (int v = 0; v < Vectors; ++v) store(line + v * kLanes, add(sums[r][v], load(line + v * kLanes)));
    }
  }
  if constexpr (Vectors > 1) add_product_rows<Vectors - 1>(out, left, right, count, first, width);
}

// The upper triangle of the first `size` rows gains leftᵀ·right. Both are count × width.
inline void add_upper_product(float* matrix, const float* left, const float* right, int count, int size,
                              int width) {
  for (int row = 0; row < size; row += 4) {
    add_product_rows(matrix + row * width, left + row, right, count, row / kLanes * kLanes, width);
  }
}

// Overwrites the upper triangle of A = UᵀDU with DU, and writes U⁻ᵀb to `reduced`. `scaled` is scratch of A's
// size, and b is spent. Rows go four at a time, so that most of the work is one product in registers.
inline void eliminate(float* matrix, float* scaled, float* b, float* reduced, float* inverse_pivots, int size,
                      int width) {
  for (int row = 0; row < size; ++row) inverse_pivots[row] = kPivotFloor * matrix[row * width + row];
  for (int top = 0; top < size; top += 4) {
    const int first = top / kLanes * kLanes, end = top + 4 < size ? top + 4 : size;
    add_product_rows(matrix + top * width, scaled + top, matrix, top, first, width);
    for (int row = top; row < end; ++row) {
      const float* line = matrix + row * width;
      const float inverse = line[row] > inverse_pivots[row] ? 1 / line[row] : 0, target = b[row];
      inverse_pivots[row] = inverse;
      reduced[row] = target;
      for (int at = first; at < width; at += kLanes) {
        const Floats scales = multiply(splat(-inverse), load(line + at));
        store(scaled + row * width + at, scales);
        store(b + at, multiply_add(splat(target), scales, load(b + at)));
        for (int next = row + 1; next < end; ++next) {
          float* below = matrix + next * width + at;
          store(below, multiply_add(splat(line[next]), scales, load(below)));
        }
      }
    }
  }
}

// Finishes the solve that `eliminate` began.
inline void substitute(const float* matrix, const float* reduced, const float* inverse_pivots, float* x,
                       int size, int width) {
  fill_zero(x, width);
  for (int row = size - 1; row >= 0; --row) {
    const int first = row / kLanes * kLanes;
    x[row] =
        (reduced[row] - dot(matrix + row * width + first, x + first, width - first)) * inverse_pivots[row];
  }
}

}  // namespace
}  // namespace weft::cpu
