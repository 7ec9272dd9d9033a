// One block for each tile of each part of the product, in float32.
#include "core/ops/matrix_product.h"
#include "cuda/teams.cuh"
#include "cuda/tile_product.cuh"

namespace weft {
namespace cuda {
namespace {

template <Contiguous left_order, Contiguous right_order>
__global__ void __launch_bounds__(kTileThreads) multiply_tiles(MatrixProduct request, int64_t first_tile) {
  const int64_t across = divide_up<int64_t>(request.columns, kTile),
                down = divide_up<int64_t>(request.rows, kTile);
  const int64_t tile = first_tile + blockIdx.x, product = tile / (across * down);
  const int64_t row = tile / across % down * kTile, column = tile % across * kTile;
  const int64_t part = product / request.batch, problem = product % request.batch,
                first = request.first_term(part);
  const auto reader = [&](const Operand& operand, int64_t first_line, int64_t lines) {
    const float* data = operand.data + problem * lines * request.inner + first_line * operand.line_stride +
                        first * operand.term_stride;
    return [=](int64_t term, int line) {
      return first_line + line < lines ? data[line * operand.line_stride + term * operand.term_stride] : 0.0f;
    };
  };
  TileProduct sums;
  sums.add<left_order, right_order>(request.first_term(part + 1) - first,
                                    reader(request.left, row, request.rows),
                                    reader(request.right, column, request.columns));
  sums.for_each([&](int i, int j, float sum) {
    if (row + i < request.rows && column + j < request.columns)
      request.result.put((product * request.rows + row + i) * request.columns + column + j, sum);
  });
}

template <Contiguous left_order>
auto kernel_for(const Operand& right) {
  return right.term_stride == 1 ? multiply_tiles<left_order, Contiguous::terms>
                                : multiply_tiles<left_order, Contiguous::lines>;
}

}  // namespace
}  // namespace cuda

void multiply_parts(cuda::Context& context, const MatrixProduct& request) {
  using namespace cuda;
  const auto kernel = request.left.term_stride == 1 ? kernel_for<Contiguous::terms>(request.right)
                                                    : kernel_for<Contiguous::lines>(request.right);
  const int64_t tiles = request.parts * request.batch * divide_up<int64_t>(request.rows, kTile) *
                        divide_up<int64_t>(request.columns, kTile);
  in_launches(context, tiles, 2 * kTile * (request.inner / request.parts + kTile),
              [&](int64_t first, int64_t end) {
                launch(context, kernel, {end - first, kTileThreads}, request, first);
              });
}

}  // namespace weft
