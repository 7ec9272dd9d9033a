#include "core/linear/triangle.h"

#include <algorithm>

#include "core/portable.h"

namespace weft::linear {
namespace {

// What crosses between a GPU and the host at once.
constexpr int64_t kPieceCells = 1 << 24;

// A few rows at a time, so that those of their cells that lie above the diagonal are read from one cache
// line.
void expand(ThreadPool& pool, const float* triangle, int64_t count, std::span<const int32_t> rows,
            int64_t width, float* table) {
  pool.for_ranges(std::ssize(rows), 16, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) {
      std::copy_n(triangle + triangle_cells(rows[at]), rows[at] + 1, table + at * width);
      std::fill(table + at * width + count, table + (at + 1) * width, 0.f);
    }
    for (int64_t column = *std::min_element(&rows[begin], &rows[end - 1] + 1) + 1; column < count; ++column) {
      const float* line = triangle + triangle_cells(column);
      for (int64_t at = begin; at < end; ++at) {
        if (rows[at] < column) table[at * width + column] = line[rows[at]];
      }
    }
  });
}

}  // namespace

void download_triangle(Context& context, const float* matrix, int64_t width, int64_t count, float* triangle) {
  if (context.place() == kHost) {
    return context.pool().for_ranges(count, 64, [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin; row < end; ++row)
        std::copy_n(matrix + row * width, row + 1, triangle + triangle_cells(row));
    });
  }
  const int64_t room = std::max(context.affordable(4 * kPieceCells, 2) / 4, count);
  const Array<float> piece = context.allocate<float>(std::min(room, triangle_cells(count)));
  for (int64_t row = 0; row < count;) {
    context.throw_if_cancelled();
    const int64_t start = triangle_cells(row);
    for (; row < count && triangle_cells(row + 1) - start <= piece.size(); ++row)
      context.copy_bytes(piece.data() + (triangle_cells(row) - start), matrix + row * width, 4 * (row + 1));
    context.download_bytes(triangle + start, piece.data(), 4 * (triangle_cells(row) - start));
  }
}

void upload_symmetric_rows(Context& context, const float* triangle, int64_t count,
                           std::span<const int32_t> rows, int64_t width, float* table) {
  if (context.place() == kHost) return expand(context.pool(), triangle, count, rows, width, table);
  const int64_t most = std::min(divide_up(kPieceCells, width), std::ssize(rows));
  const Array<float> piece = host_array<float>(most * width);
  for (int64_t first = 0; first < std::ssize(rows); first += most) {
    const auto some = rows.subspan(first, std::min(most, std::ssize(rows) - first));
    expand(context.pool(), triangle, count, some, width, piece.data());
    context.upload_bytes(table + first * width, piece.data(), 4 * some.size() * width);
  }
}

}  // namespace weft::linear
