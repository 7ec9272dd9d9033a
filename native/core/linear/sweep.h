// The inverse of a positive definite matrix, by sweeping its lower triangle one tile of the diagonal at a
// time. With that tile A = L·Lᵀ and the rest of its rows C, a sweep makes the tile −A⁻¹ and those rows A⁻¹·C,
// and takes Cᵀ·A⁻¹·C from everything else. All three are one update by −Uᵀ·U, if U = L⁻¹·C, the rows are
// first cleared, and C has −I in the tile's place. After the last sweep the matrix is minus its inverse.
//
// That is the n³ flops of a Cholesky factorisation and its inverse, in place, and all in one kind of product.
#pragma once

#include "core/ops/linear.h"

namespace weft::linear {

// A packed tile has a row for each term of a product. The rows are longer than needed, to spread over a
// cache.
inline constexpr int kTile = kInverseTile, kPitch = kTile + 16, kPackedTile = kTile * kPitch;

// One sweep. `rows` and `halves` hold C and U as a packed tile for each tile of columns.
struct Sweep {
  float* matrix;
  int64_t size, first;
  float ridge;
  // The transpose of L⁻¹, packed.
  float* root;
  float *rows, *halves;

  WEFT_SHARED int64_t tiles() const { return size / kTile; }
  WEFT_SHARED float& cell(int64_t row, int64_t column) const {
    return row >= column ? matrix[row * size + column] : matrix[column * size + row];
  }
  WEFT_SHARED float pivot_cell(int row, int column) const {
    return cell(first + row, first + column) + (row == column ? ridge : 0);
  }
};

// Moves C out of the matrix. Consecutive indices read along memory, on either side of the diagonal.
struct TakeRows {
  Sweep sweep;

  WEFT_SHARED void operator()(int64_t at) const {
    const int64_t tile = at / (kTile * kTile), start = tile * kTile;
    const int slow = static_cast<int>(at / kTile % kTile), fast = static_cast<int>(at % kTile);
    const int term = start > sweep.first ? fast : slow, line = start > sweep.first ? slow : fast;
    float& packed = sweep.rows[tile * kPackedTile + term * kPitch + line];
    float& cell = start > sweep.first ? sweep.matrix[(start + slow) * sweep.size + sweep.first + fast]
                                      : sweep.matrix[(sweep.first + slow) * sweep.size + start + fast];
    packed = start != sweep.first ? cell : term == line ? -1.f : 0.f;
    cell = 0;
  }
};

// Negates the lower triangle and copies it to the upper, in small squares so that both stay in cache.
struct Finish {
  static constexpr int kSide = 16;
  float *matrix, *diagonal;
  int64_t size;

  WEFT_SHARED void operator()(int64_t at) const {
    const auto square = static_cast<uint32_t>(at / (kSide * kSide)),
               across = static_cast<uint32_t>(size / kSide);
    const int64_t row = int64_t{square / across} * kSide + at / kSide % kSide,
                  column = int64_t{square % across} * kSide + at % kSide;
    if (column > row) return;
    const float value = -matrix[row * size + column];
    matrix[row * size + column] = matrix[column * size + row] = value;
    if (row == column) diagonal[row] = value;
  }
};

// `Device` runs steps with `each`, and has three parts of a sweep: `factor` makes `root`, `halve` makes
// `halves`, and `update` takes Uᵀ·U from the tiles of the lower triangle.
template <class Device>
void invert_positive(const Device& device, const Inversion& request) {
  const int64_t size = request.size, packed = size / kTile * kPackedTile;
  const Array<float> scratch = device.context.template allocate<float>(2 * packed + kPackedTile);
  float* const rows = scratch.data();
  for (int64_t first = 0; first < size; first += kTile) {
    const Sweep sweep{request.matrix, size, first, request.ridge, rows + 2 * packed, rows, rows + packed};
    device.factor(sweep);
    device.each(size * kTile, TakeRows{sweep});
    device.halve(sweep);
    device.update(sweep);
    device.context.synchronize();
    request.on_progress(static_cast<double>(first + kTile) / static_cast<double>(size));
  }
  device.each(size * size, Finish{request.matrix, request.diagonal, size});
}

}  // namespace weft::linear
