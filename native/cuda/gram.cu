// Blocks multiply parts of the table's rows, and the parts are then summed in order in float64.
#include "core/ops/als.h"
#include "cuda/tile_product.cuh"

namespace weft {
namespace cuda {
namespace {

__global__ void __launch_bounds__(kTileThreads)
    multiply_parts(Gram product, int64_t part_rows, float* parts) {
  const int factors = product.factors, tiles = divide_up(factors, kTile);
  const int top = blockIdx.x % tiles * kTile, left = blockIdx.x / tiles % tiles * kTile;
  const int64_t part = blockIdx.x / (tiles * tiles), first = part * part_rows;
  if (left > top) return;
  const auto cell = [&](int64_t k, int at) {
    return at < factors ? product.table[(first + k) * factors + at] : 0;
  };
  TileProduct tile;
  tile.add<Contiguous::lines>(
      min(part_rows, product.rows - first), [&](int64_t k, int line) { return cell(k, top + line); },
      [&](int64_t k, int line) { return cell(k, left + line); });
  tile.for_each([&](int down, int across, float sum) {
    if (top + down < factors && left + across < factors)
      parts[(part * factors + top + down) * factors + left + across] = sum;
  });
}

__global__ void sum_parts(Gram product, const float* parts, int64_t count) {
  const int factors = product.factors, cell = static_cast<int>(global_thread() / kWarp), i = cell / factors,
            j = cell % factors;
  if (i >= factors || j > i) return;
  double sum = 0;
  for (int64_t part = lane_id(); part < count; part += kWarp) sum += parts[part * factors * factors + cell];
  sum = warp_sum(sum);
  if (lane_id() == 0) product.result[cell] = product.result[j * factors + i] = static_cast<float>(sum);
}

}  // namespace
}  // namespace cuda

void gram(cuda::Context& context, const Gram& product) {
  const int64_t cells = product.factors * product.factors, tiles = divide_up(product.factors, cuda::kTile);
  const int64_t most_parts = divide_up<int64_t>(8 * context.card().multiprocessors, tiles * tiles);
  const int64_t part_rows = std::max<int64_t>(divide_up(product.rows, most_parts), 128),
                count = divide_up(product.rows, part_rows);
  const Array<float> parts = context.allocate<float>(count * cells);
  cuda::launch(context, cuda::multiply_parts, {count * tiles * tiles, cuda::kTileThreads}, product, part_rows,
               parts.data());
  cuda::launch(context, cuda::sum_parts, cuda::grid_for(cells * cuda::kWarp), product, parts.data(), count);
}

}  // namespace weft
