// Finds vertices among a root's higher neighbours. Vertices are numbered by degree, so most of those that are
// looked for lie near the top. A bitmap in shared memory covers the top, each word with the position of its
// first neighbour beside it, and a binary search covers the rest.
#pragma once

#include "core/counting/ranked_graph.h"
#include "cuda/launch.cuh"

namespace weft::cuda {

class NeighbourIndex {
 public:
  static int32_t cells_for(int32_t vertices) { return std::min(divide_up(vertices, 32), 2048); }

  // The whole block builds it, and passes a barrier.
  __device__ NeighbourIndex(const RankedView& graph, int32_t root, uint2* cells, int32_t cell_count)
      : NeighbourIndex(graph, root, graph.above<false>(root), cells, cell_count) {}

  __device__ NeighbourIndex(const RankedView& graph, int32_t root, Neighbours members, uint2* cells,
                            int32_t cell_count)
      : cells_(cells), list_(members.items), base_(max(root + 1, graph.vertices - 32 * cell_count)) {
    for (int32_t at = threadIdx.x; at < divide_up(graph.vertices - base_, 32); at += blockDim.x)
      cells[at] = {0, 0};
    __syncthreads();
    const int32_t length = members.count;
    for (int32_t first = 0; first < length; first += blockDim.x) {
      const int32_t at = first + threadIdx.x, bit = at < length ? list_[at] - base_ : 0;
      if (at < length && bit >= 0) {
        atomicOr(&cells[bit >> 5].x, 1u << (bit & 31));
        if (at == 0 || (list_[at - 1] - base_) >> 5 != bit >> 5) cells[bit >> 5].y = at;
      }
      below_ += __syncthreads_count(bit < 0);
    }
  }

  // Calls `visit(position)` if the vertex, which is above the root, is its neighbour.
  template <class Visit>
  __device__ __forceinline__ void find(int32_t vertex, Visit&& visit) const {
    const int32_t bit = vertex - base_;
    if (bit >= 0) {
      const uint2 cell = cells_[bit >> 5];
      const uint32_t mask = 1u << (bit & 31);
      if (cell.x & mask) visit(static_cast<int32_t>(cell.y) + __popc(cell.x & (mask - 1)));
    } else if (const int32_t position = position_in(list_, below_, vertex); position >= 0) {
      visit(position);
    }
  }

 private:
  const uint2* cells_;
  const int32_t* list_;
  int32_t base_;
  // How many neighbours the bitmap leaves out.
  int32_t below_ = 0;
};

}  // namespace weft::cuda
