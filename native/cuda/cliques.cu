// Cliques by their lowest vertex: see core/ops/cliques.h. A block turns the edges among a root's higher
// neighbours into a bit matrix. For 4-cliques the matrix stays in shared memory, where the same block counts
// its triangles. For larger ones, the matrices of a batch of roots go to the pivot search in
// clique_frontier.cu. Roots with few higher neighbours are left to narrow_cliques.cuh.
#include <bit>

#include "core/ops/cliques.h"
#include "cuda/clique_frontier.h"
#include "cuda/narrow_cliques.cuh"
#include "cuda/neighbour_index.cuh"
#include "cuda/root_slices.cuh"
#include "cuda/set_members.cuh"

namespace weft::cuda {
namespace {

constexpr int kLanes = 16, kMostThreads = 512;
constexpr int64_t kMatrixBytes = int64_t{128} << 20;

// The whole block calls `visit(lower, higher)` for the edges among the root's higher neighbours, by position.
// A remote graph's lists may cross the bus, so each is read once and whole: the root's own, which is
// searched, goes to `room` in shared memory.
template <bool kRemote, class Visit>
__device__ __forceinline__ void for_edges_above(const RankedView& graph, int32_t root, Neighbours own,
                                                uint2* cells, int32_t cell_count, int32_t* room,
                                                Visit&& visit) {
  const int32_t size = own.count;
  if constexpr (kRemote) {
    for (int32_t at = threadIdx.x; at < size; at += blockDim.x) room[at] = own.items[at];
    own.items = room;
    __syncthreads();
  }
  const int32_t* members = own.items;
  const NeighbourIndex index(graph, root, own, cells, cell_count);
  for (int32_t lower = threadIdx.x / kLanes; lower + 1 < size; lower += blockDim.x / kLanes) {
    const Neighbours list = graph.above<kRemote>(members[lower]);
    scan_list<kLanes>(list.items, list.count, [&](int32_t, int32_t other) {
      index.find(other, [&](int32_t higher) { visit(lower, higher); });
    });
  }
}

template <bool kRemote>
__global__ void __launch_bounds__(kMostThreads)
    fill_matrices(RankedView graph, const int32_t* roots, int32_t cell_count, RootMatrices matrices) {
  extern __shared__ uint2 cells[];
  const int32_t root = roots[blockIdx.x];
  uint32_t* matrix = matrices.of_root(blockIdx.x);
  const Neighbours own = graph.above<kRemote>(root);
  if (threadIdx.x == 0) matrices.sizes[blockIdx.x] = own.count;
  int32_t* room = reinterpret_cast<int32_t*>(cells + cell_count);
  for_edges_above<kRemote>(graph, root, own, cells, cell_count, room, [&](int32_t lower, int32_t higher) {
    atomicOr(matrix + int64_t{lower} * matrices.words + higher / 32, 1u << higher % 32);
    atomicOr(matrix + int64_t{higher} * matrices.words + lower / 32, 1u << lower % 32);
  });
}

// Odd, so that lanes on different rows use different banks.
WEFT_SHARED int32_t shared_stride(int32_t size) { return divide_up(size, 32) | 1; }

// Adds triangles to the first total, and 4-cliques to the second. Rows have only their higher neighbours.
template <bool kRemote>
__global__ void __launch_bounds__(kMostThreads)
    count_in_shared(RankedView graph, const int32_t* roots, int32_t cell_count, SmallCliques* totals) {
  extern __shared__ uint2 cells[];
  int32_t* queues = reinterpret_cast<int32_t*>(cells + cell_count);
  uint32_t* matrix = reinterpret_cast<uint32_t*>(queues + blockDim.x / kWarp * kQueueLength);
  const int32_t root = roots[blockIdx.x];
  const Neighbours own = graph.above<kRemote>(root);
  const int32_t size = own.count, words = divide_up(size, 32), stride = shared_stride(size);
  for (int32_t word = threadIdx.x; word < size * stride; word += blockDim.x) matrix[word] = 0;
  __syncthreads();
  uint32_t edges = 0, triangles = 0;
  int32_t* room = reinterpret_cast<int32_t*>(matrix + size * stride);
  for_edges_above<kRemote>(graph, root, own, cells, cell_count, room, [&](uint32_t lower, uint32_t higher) {
    atomicOr(matrix + lower * stride + higher / 32, 1u << higher % 32);
    ++edges;
  });
  __syncthreads();

  const int warp = threadIdx.x / kWarp;
  if (size <= kNarrow) {
    const uint32_t first = static_cast<int32_t>(threadIdx.x) < size ? matrix[threadIdx.x] : 0;
    for (uint32_t bits = first; bits != 0; bits &= bits - 1)
      triangles += __popc(first & matrix[__ffs(bits) - 1]);
  } else {
    for (int32_t lower = warp; lower + 2 < size; lower += blockDim.x / kWarp) {
      const uint32_t* first = matrix + lower * stride;
      for_members(first, lower / 32, words, queues + warp * kQueueLength, [&](int32_t member) {
        const uint32_t* second = matrix + member * stride;
#pragma unroll 2
        for (int32_t word = member >> 5; word < words; ++word)
          triangles += __popc(first[word] & second[word]);
      });
    }
  }
  add_to_totals<3>(totals, {Wide{edges, 0}, Wide{triangles, 0}, Wide{}});
}

// How to launch a block for each root that has up to `width` higher neighbours.
struct RootBlocks {
  int32_t width, cell_count;
  int threads;
  bool remote;

  RootBlocks(const RankedGraph& graph, int64_t position)
      : width(graph.clique_width(position)),
        cell_count(NeighbourIndex::cells_for(graph.vertices)),
        threads(width <= kNarrow
                    ? 4 * kWarp
                    : std::min<int>(2 * std::bit_ceil(static_cast<uint32_t>(width)), kMostThreads)),
        remote(graph.remote) {}

  // A remote graph's lists must be read whole, and once.
  bool need_only_warps() const { return width <= kNarrow && !remote; }
  // Roots with no more work than this are better off in a launch of their own.
  int64_t work_floor() const {
    return width <= kNarrow
               ? 0
               : std::max<int64_t>(int64_t{width} * width / 4, (kNarrow + 1) * (kNarrow + 1) - 1);
  }
  size_t index_bytes() const { return cell_count * sizeof(uint2) + (remote ? width * sizeof(int32_t) : 0); }
  size_t bytes_with_matrix() const {
    return index_bytes() +
           sizeof(uint32_t) * (threads / kWarp * kQueueLength + int64_t{width} * shared_stride(width));
  }
};

}  // namespace
}  // namespace weft::cuda

namespace weft {

CliqueLeaves tally_cliques(cuda::Context& context, const TallyCliques& task) {
  using namespace cuda;
  CliqueLeaves leaves;
  const Totals<3> totals(context);
  const auto take_leaves = [&] {
    const SmallCliques counted = totals.take();
    for (int32_t size = 3; size <= 5; ++size) leaves[{size, 0}].add(counted[size - 3]);
    return std::exchange(leaves, {});
  };
  const auto report = [&](double fraction) { task.on_progress(fraction, take_leaves()); };

  for (RootSlices slices(context, task.graph.cliques, task.useful_roots(), 2, report); !slices.done();) {
    const RootBlocks blocks(task.graph, slices.position());
    if (task.most <= 5 && blocks.need_only_warps()) {
      const auto slice = slices.take(0);
      launch(context, task.most == 5 ? count_narrow<true> : count_narrow<false>, warp_for_each(slice.count),
             task.graph.view(), slice, totals.data());
      continue;
    }
    if (task.most == 4 && blocks.bytes_with_matrix() <= context.card().shared_bytes) {
      const auto slice = slices.take(blocks.work_floor());
      launch(context, blocks.remote ? count_in_shared<true> : count_in_shared<false>,
             {slice.count, blocks.threads, blocks.bytes_with_matrix()}, task.graph.view(), slice.roots,
             blocks.cell_count, totals.data());
      continue;
    }
    const int32_t words = 4 * divide_up(blocks.width, 128);
    const int64_t matrix_words = int64_t{blocks.width} * words;
    const auto slice =
        slices.take(blocks.work_floor(), 1,
                    context.affordable(kMatrixBytes, 4) / (matrix_words * int64_t{sizeof(uint32_t)}));
    const Array<uint32_t> bits = context.zeros<uint32_t>(slice.count * matrix_words);
    const Array<int32_t> sizes = context.allocate<int32_t>(slice.count);
    const RootMatrices matrices{slice.count, blocks.width, words, bits.data(), sizes.data()};
    if (blocks.need_only_warps())
      launch(context, fill_narrow_matrices, warp_for_each(slice.count), task.graph.view(), slice.roots,
             matrices);
    else
      launch(context, blocks.remote ? fill_matrices<true> : fill_matrices<false>,
             {slice.count, blocks.threads, blocks.index_bytes()}, task.graph.view(), slice.roots,
             blocks.cell_count, matrices);
    search_cliques(context, matrices, task.least, task.most, leaves,
                   [&](int64_t roots_done) { report(slices.fraction_at(slice.first + roots_done)); });
  }
  return take_leaves();
}

}  // namespace weft
