// For roots so light that one warp takes each. Their lists are shorter than a warp is wide, so the time goes
// on waiting for memory: the warp therefore finds 32 lists at once, and reads them as if they were one.
#pragma once

#include "core/counting/ranked_graph.h"
#include "cuda/launch.cuh"

namespace weft::cuda {

inline constexpr int kLightWarps = 4;

inline Grid warp_for_each(int64_t roots) { return grid_for(roots * kWarp, kLightWarps * kWarp); }

// A list of `graph.indices` for each lane, laid end to end. The whole warp must make every call.
class JoinedLists {
 public:
  __device__ JoinedLists(int64_t start, int32_t length) : end_(length) {
#pragma unroll
    for (int distance = 1; distance < kWarp; distance *= 2) {
      const int32_t before = __shfl_up_sync(kAllLanes, end_, distance);
      if (lane_id() >= distance) end_ += before;
    }
    shift_ = start + length - end_;
    length_ = __shfl_sync(kAllLanes, end_, kWarp - 1);
  }

  __device__ int32_t length() const { return length_; }

  // Calls `visit(the lane whose list it is, entry, vertex)` on some lane, for each entry.
  template <class Visit>
  __device__ __forceinline__ void scan(const RankedView& graph, Visit&& visit) const {
    constexpr int kDepth = 4;
    for (int32_t first = 0; first < length_; first += kDepth * kWarp) {
      int owners[kDepth] = {};
      int64_t entries[kDepth] = {};
      int32_t vertices[kDepth];
#pragma unroll
      for (int step = 0; step < kDepth; ++step) {
        vertices[step] = -1;
        if (first + step * kWarp >= length_) continue;
        const int32_t at = first + step * kWarp + lane_id();
        owners[step] = owner_of(at);
        entries[step] = __shfl_sync(kAllLanes, shift_, owners[step]) + at;
        if (at < length_) vertices[step] = __ldg(graph.indices + entries[step]);
      }
#pragma unroll
      for (int step = 0; step < kDepth; ++step) {
        if (vertices[step] >= 0) visit(owners[step], entries[step], vertices[step]);
      }
    }
  }

 private:
  __device__ int owner_of(int32_t at) const {
    int owner = 0;
#pragma unroll
    for (int stride = kWarp / 2; stride > 0; stride /= 2)
      owner += __shfl_sync(kAllLanes, end_, owner + stride - 1) <= at ? stride : 0;
    return owner;
  }

  int32_t end_, length_;
  // From a position among all the lists to an entry, for this lane's list.
  int64_t shift_;
};

// One warp's counterpart of NeighbourIndex. A bit for the low bits of each member spares most searches.
class NeighbourFilter {
 public:
  static constexpr int kWords = 128;

  // `words` are in shared memory.
  __device__ NeighbourFilter(Neighbours members, uint32_t* words) : members_(members), words_(words) {
#pragma unroll
    for (int first = 0; first < kWords; first += kWarp) words[first + lane_id()] = 0;
    __syncwarp();
    for (int32_t at = lane_id(); at < members.count; at += kWarp) {
      const uint32_t member = members.items[at];
      atomicOr(words + member / 32 % kWords, 1u << member % 32);
    }
    __syncwarp();
  }

  // Calls `visit(position)` if the vertex is a member.
  template <class Visit>
  __device__ __forceinline__ void find(uint32_t vertex, Visit&& visit) const {
    if ((words_[vertex / 32 % kWords] >> vertex % 32 & 1) == 0) return;
    const int32_t position = position_in(members_.items, members_.count, static_cast<int32_t>(vertex));
    if (position >= 0) visit(position);
  }

 private:
  Neighbours members_;
  const uint32_t* words_;
};

}  // namespace weft::cuda
