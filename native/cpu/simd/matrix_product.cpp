// A panel of the right operand is packed to fit the first cache, and six rows of the result at a time are
// summed against it in twelve registers. The left operand is only broadcast, so it is read where it lies.
#include "cpu/simd/tensor_kernels.h"
#include "cpu/simd/vector.h"

namespace weft::cpu {
namespace {

constexpr int kRows = 6, kColumns = 2 * kLanes, kTerms = 256;

int least(int64_t a, int b) { return a < b ? static_cast<int>(a) : b; }

void pack(Operand right, int terms, int columns, float* __restrict panel) {
  for (int term = 0; term < terms; ++term) {
    const float* from = right.data + term * right.term_stride;
    float* to = panel + term * kColumns;
    if (right.line_stride == 1 && columns == kColumns) {
      for (int column = 0; column < kColumns; ++column) to[column] = from[column];
    } else {
      for (int column = 0; column < columns; ++column) to[column] = from[column * right.line_stride];
      for (int column = columns; column < kColumns; ++column) to[column] = 0;
    }
  }
}

template <int Vectors>
void multiply_tile(Operand left, const float* panel, int rows, int terms, int columns, Output result,
                   int64_t stride) {
  const float* lines[kRows];
  Floats sums[kRows][Vectors];
  for (int row = 0; row < kRows; ++row) {
    lines[row] = left.data + least(row, rows - 1) * left.line_stride;
    for (Floats& sum : sums[row]) sum = splat(0);
  }
  for (int64_t term = 0, from = 0; term < terms; ++term, from += left.term_stride) {
    Floats across[Vectors];
    for (int v = 0; v < Vectors; ++v) across[v] = load(panel + term * kColumns + v * kLanes);
    for (int row = 0; row < kRows; ++row) {
      const Floats scale = splat(lines[row][from]);
      for (int v = 0; v < Vectors; ++v) sums[row][v] = multiply_add(scale, across[v], sums[row][v]);
    }
  }
  float tile[kRows][Vectors * kLanes];
  for (int row = 0; row < kRows; ++row) {
    for (int v = 0; v < Vectors; ++v) store(tile[row] + v * kLanes, sums[row][v]);
  }
  for (int row = 0; row < rows; ++row) {
    int column = 0;
    for (; column + kLanes <= columns; column += kLanes) {
      float* cells = result.values + row * stride + column;
      const Floats sum = load(tile[row] + column);
      store(cells, result.accumulate ? add(sum, load(cells)) : sum);
    }
    for (; column < columns; ++column) result.put(row * stride + column, tile[row][column]);
  }
}

Operand from_cell(Operand operand, int64_t start, int64_t line, int64_t term) {
  operand.data += start + line * operand.line_stride + term * operand.term_stride;
  return operand;
}

}  // namespace

template <Isa isa>
void multiply_rows(const MatrixProduct& request, int64_t part, int64_t problem, int64_t begin, int64_t end) {
  const int64_t first = request.first_term(part), last = request.first_term(part + 1);
  float* cells = request.result.values + (part * request.batch + problem) * request.rows * request.columns;
  alignas(64) float panel[kTerms * kColumns];
  // The first round runs even with no terms, to write zeros.
  for (int64_t term = first; term == first || term < last; term += kTerms) {
    const int terms = least(last - term, kTerms);
    for (int64_t column = 0; column < request.columns; column += kColumns) {
      const int columns = least(request.columns - column, kColumns);
      pack(from_cell(request.right, problem * request.columns * request.inner, column, term), terms, columns,
           panel);
      for (int64_t row = begin; row < end; row += kRows) {
        (columns > kLanes
             ? multiply_tile<2>
             : multiply_tile<1>)(from_cell(request.left, problem * request.rows * request.inner, row, term),
                                 panel, least(end - row, kRows), terms, columns,
                                 {cells + row * request.columns + column,
                                  request.result.accumulate || term > first},
                                 request.columns);
      }
    }
  }
}

template void multiply_rows<kCompiledIsa>(const MatrixProduct&, int64_t, int64_t, int64_t, int64_t);

}  // namespace weft::cpu
