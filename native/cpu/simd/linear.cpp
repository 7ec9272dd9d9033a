#include "core/linear/sweep.h"
#include "cpu/simd/linear_kernels.h"
#include "cpu/simd/vector.h"

namespace weft::cpu {
namespace {

using linear::kPitch, linear::kTile;

// The sums fill half of the registers.
constexpr int kRows = kLanes == 16 ? 8 : 4, kVectors = 2;

void multiply_block(const float* left, const float* right, float* result, int64_t stride, bool subtracts) {
  Floats sums[kRows][kVectors];
  for (int row = 0; row < kRows; ++row) {
    for (int v = 0; v < kVectors; ++v) {
      sums[row][v] = splat(0);
      prefetch(result + row * stride + v * kLanes);
    }
  }
  for (int term = 0; term < kTile; ++term, left += kPitch, right += kPitch) {
    Floats across[kVectors];
    for (int v = 0; v < kVectors; ++v) across[v] = load(right + v * kLanes);
    for (int row = 0; row < kRows; ++row) {
      const Floats scale = splat(left[row]);
      for (int v = 0; v < kVectors; ++v) sums[row][v] = multiply_add(scale, across[v], sums[row][v]);
    }
  }
  for (int row = 0; row < kRows; ++row) {
    for (int v = 0; v < kVectors; ++v) {
      float* const cells = result + row * stride + v * kLanes;
      store(cells, subtracts ? multiply_add(splat(-1), sums[row][v], load(cells)) : sums[row][v]);
    }
  }
}

template <int Vectors>
void sum_lines(const DenseRowProduct& request, int64_t row, int64_t column) {
  const CsrView& matrix = request.left.matrix;
  const int32_t* const map = request.lines.map;
  const int64_t end = matrix.offsets[request.left.rows[row] + 1];
  Floats sums[Vectors];
  for (Floats& sum : sums) sum = splat(0);
  for (int64_t entry = matrix.offsets[request.left.rows[row]]; entry < end; ++entry) {
    const auto line = static_cast<uint32_t>(map ? map[matrix.indices[entry]] : matrix.indices[entry]);
    if (line >= static_cast<uint32_t>(request.lines.count)) continue;
    const float* const from = request.table + line * request.width + column;
    const Floats weight = splat(matrix.values ? matrix.values[entry] : 1);
    for (int v = 0; v < Vectors; ++v) sums[v] = multiply_add(weight, load(from + v * kLanes), sums[v]);
  }
  float* const to = request.result + row * request.row_stride + column * request.column_stride;
  float cells[Vectors * kLanes];
  for (int v = 0; v < Vectors; ++v) store((request.column_stride == 1 ? to : cells) + v * kLanes, sums[v]);
  if (request.column_stride == 1) return;
  for (int at = 0; at < Vectors * kLanes; ++at) to[at * request.column_stride] = cells[at];
}

}  // namespace

template <Isa isa>
void multiply_packed(const float* left, const float* right, float* result, int64_t stride, bool subtracts) {
  for (int column = 0; column < kTile; column += kVectors * kLanes) {
    for (int row = 0; row < kTile; row += kRows)
      multiply_block(left + row, right + column, result + row * stride + column, stride, subtracts);
  }
}

template <Isa isa>
void multiply_strip(const DenseRowProduct& request, int64_t begin, int64_t end, int64_t first, int64_t last) {
  for (; first + 8 * kLanes <= last; first += 8 * kLanes) {
    for (int64_t row = begin; row < end; ++row) sum_lines<8>(request, row, first);
  }
  for (; first < last; first += kTableLanes) {
    for (int64_t row = begin; row < end; ++row) sum_lines<kTableLanes / kLanes>(request, row, first);
  }
}

template void multiply_packed<kCompiledIsa>(const float*, const float*, float*, int64_t, bool);
template void multiply_strip<kCompiledIsa>(const DenseRowProduct&, int64_t, int64_t, int64_t, int64_t);

}  // namespace weft::cpu
