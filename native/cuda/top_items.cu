// A block takes 64 users through all the items, a tile of scores at a time, and drops a score in its register
// unless it beats the worst of its user's list. Lists soon get hard to enter, so the cost is that of the
// matrix product, and no users × items matrix ever exists.
#include <cfloat>

#include "core/ops/als.h"
#include "cuda/tile_product.cuh"

namespace weft {
namespace cuda {
namespace {

// The whole warp puts one item into a sorted list, behind its equals.
__device__ void insert(int32_t* items, float* scores, int k, int32_t item, float score) {
  for (int top = k - 1; top >= 0; top -= kWarp) {
    const int slot = top - lane_id();
    const bool yields = slot >= 0 && scores[slot] < score,
               shifts = yields && slot > 0 && scores[slot - 1] < score;
    const int32_t new_item = shifts ? items[slot - 1] : item;
    const float new_score = shifts ? scores[slot - 1] : score;
    __syncwarp();
    if (yields) items[slot] = new_item, scores[slot] = new_score;
    __syncwarp();
    if (!__all_sync(kAllLanes, shifts)) return;
  }
}

__global__ void __launch_bounds__(kTileThreads)
    rank_items(TopItems request, int64_t first_block, int64_t first_item, int64_t end_item) {
  __shared__ float candidates[kTile][kTile + 1], worst[kTile];
  const Model& model = request.model;
  const int k = request.k;
  const int64_t first_list = (first_block + blockIdx.x) * kTile;
  const int users = static_cast<int>(min(int64_t{kTile}, request.count - first_list));
  int32_t* items = request.items + first_list * k;
  float* scores = request.scores + first_list * k;
  if (threadIdx.x < kTile)
    worst[threadIdx.x] = threadIdx.x < users ? scores[threadIdx.x * k + k - 1] : INFINITY;

  for (int64_t left = first_item; left < end_item; left += kTile) {
    TileProduct tile;
    tile.for_each([&](int, int across, float& sum) {
      sum = left + across >= model.item_count ? -INFINITY
            : model.items.biases              ? model.items.biases[left + across]
                                              : 0;
    });
    tile.add<Contiguous::terms>(
        model.factors,
        [&](int64_t at, int line) { return line < users ? request.factors_of(first_list + line)[at] : 0; },
        [&](int64_t at, int line) {
          return left + line < model.item_count ? model.items.factors[(left + line) * model.factors + at] : 0;
        });
    __syncthreads();
    bool any = false;
    tile.for_each([&](int down, int, float score) { any |= score > worst[down]; });
    if (!__syncthreads_or(any)) continue;
    tile.for_each([&](int down, int across, float score) { candidates[down][across] = score; });
    __syncthreads();

    for (int user = threadIdx.x / kWarp; user < users; user += kTileThreads / kWarp) {
      for (int base = 0; base < kTile; base += kWarp) {
        const auto item = static_cast<int32_t>(left + base);
        const bool enters = candidates[user][base + lane_id()] > worst[user] &&
                            request.may_give(first_list + user, item + lane_id());
        unsigned waiting = __ballot_sync(kAllLanes, enters);
        if (!waiting) continue;
        for (; waiting; waiting &= waiting - 1) {
          const int lane = __ffs(waiting) - 1;
          insert(items + user * k, scores + user * k, k, item + lane, candidates[user][base + lane]);
        }
        if (lane_id() == 0) worst[user] = scores[user * k + k - 1];
        __syncwarp();
      }
    }
  }
}

__global__ void empty_lists(TopItems request, int64_t size) {
  const int64_t at = global_thread();
  if (at < size) request.items[at] = -1, request.scores[at] = -FLT_MAX;
}

__global__ void add_user_offsets(TopItems request, int64_t size) {
  const int64_t at = global_thread();
  if (at < size) request.scores[at] += request.offset_of(at / request.k);
}

}  // namespace
}  // namespace cuda

void top_items(cuda::Context& context, const TopItems& request) {
  const int64_t users = request.count, size = users * request.k, items = request.model.item_count;
  const int64_t blocks = divide_up<int64_t>(users, cuda::kTile),
                block_step = 8 * context.card().multiprocessors;
  const int64_t item_step =
      round_up<int64_t>((int64_t{1} << 21) / (request.model.factors + request.k + 16), cuda::kTile);
  cuda::launch(context, cuda::empty_lists, cuda::grid_for(size), request, size);
  for (int64_t block = 0; block < blocks; block += block_step) {
    for (int64_t item = 0; item < items; item += item_step) {
      context.throw_if_cancelled();
      cuda::launch(context, cuda::rank_items, {std::min(block_step, blocks - block), cuda::kTileThreads},
                   request, block, item, std::min(item + item_step, items));
      context.synchronize();
    }
  }
  cuda::launch(context, cuda::add_user_offsets, cuda::grid_for(size), request, size);
}

}  // namespace weft
