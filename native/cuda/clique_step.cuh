// One warp's work on one node of the pivot search. A node is just its counts and its candidates, and any
// candidate will do as a pivot, so a warp can stop after any child and leave the rest as a node of its own.
#pragma once

#include "cuda/clique_frontier.h"
#include "cuda/root_slices.cuh"
#include "cuda/set_members.cuh"

namespace weft::cuda {

// A node in memory is this header, and then its set.
struct alignas(16) NodeHeader {
  int32_t root, held, pivots, size;
};

struct RoundCounts {
  int32_t unfinished, children, most_held;
};

struct Round {
  RootMatrices matrices;
  int32_t least, most;
  // The most vertices that any node so far holds.
  int32_t most_held;
  uint4 *unfinished, *children;
  RoundCounts* counts;
  // By held, and then by pivots up to the matrices' width.
  uint64_t* leaves;

  WEFT_SHARED int64_t node_length() const { return 1 + matrices.words / 4; }
};

class NodeStep {
 public:
  static constexpr int kMostChildren = kWarp;
  // A set of up to this many words' worth of members has its triangles counted in registers.
  static constexpr int kDirectWords = 8;

  WEFT_SHARED static size_t shared_words(int32_t words) { return 2 * words + kDirectWords * 32; }

  __device__ NodeStep(const Round& round, const uint4* node, uint32_t* shared)
      : round_(round),
        node_(*reinterpret_cast<const NodeHeader*>(node)),
        words_(round.matrices.words),
        matrix_(round.matrices.of_root(node_.root)),
        set_(shared),
        aside_(shared + words_),
        list_(reinterpret_cast<int32_t*>(shared + 2 * words_)) {
    for (int32_t word = lane_id(); word < words_; word += kWarp)
      set_[word] = reinterpret_cast<const uint32_t*>(node + 1)[word];
    __syncwarp();
  }

  __device__ void run() {
    // Bounds the time that a launch can take, however wide the matrix.
    constexpr int64_t kMostWork = 1 << 15;
    const int32_t room = round_.most - node_.held;
    int children = 0;
    for (int64_t work = 0; node_.held + node_.pivots + node_.size >= round_.least;
         work += int64_t{node_.size} * words_) {
      if (node_.size <= 1) return tally_once(0, node_.size, 1);
      if (room == 3 && node_.size <= kDirectWords * 32) return count_directly();
      if (children == kMostChildren || work > kMostWork) return leave_unfinished();
      const Survey found = survey();
      if (room == 2) return tally_subsets(found.edge_ends / 2, 0);
      take_aside(found.universal);
      node_.pivots += found.universal;
      if (node_.size == 0) continue;

      const int taken = set_strangers_aside(found.pivot, kMostChildren - children);
      children += make_children(taken);
      const bool pivot_is_free = taken == found.strangers;
      if (pivot_is_free && lane_id() == 0) aside_[found.pivot / 32] |= 1u << found.pivot % 32;
      take_aside(taken + pivot_is_free);
      node_.pivots += pivot_is_free;
    }
  }

 private:
  struct Survey {
    // The best pivot, and the candidates that are not adjacent to it.
    int32_t pivot, strangers;
    // Candidates that are adjacent to all the others. They are set aside, and none is the pivot.
    int32_t universal;
    uint64_t edge_ends;
  };

  __device__ const uint32_t* row(int32_t member) const { return matrix_ + int64_t{member} * words_; }

  __device__ void tally(int32_t more_held, int32_t more_pivots, uint64_t count) const {
    const int64_t cell =
        int64_t{node_.held + more_held} * (round_.matrices.width + 1) + node_.pivots + more_pivots;
    atomic_add(round_.leaves + cell, count);
  }

  __device__ void tally_once(int32_t more_held, int32_t more_pivots, uint64_t count) const {
    if (lane_id() == 0) tally(more_held, more_pivots, count);
  }

  __device__ void tally_subsets(uint64_t edges, uint64_t triangles) const {
    const int lane = lane_id();
    const uint64_t count = lane == 0 ? 1 : lane == 1 ? node_.size : lane == 2 ? edges : triangles;
    if (lane < 4 && count > 0) tally(lane, 0, count);
  }

  __device__ Survey survey() const {
    for (int32_t word = lane_id(); word < words_; word += kWarp) aside_[word] = 0;
    __syncwarp();
    uint64_t best = UINT64_MAX, edge_ends = 0;
    int32_t universal = 0;
    for_members(set_, 0, words_, list_, [&](int32_t member) {
      int32_t degree = 0;
      for (int32_t at = 0; at < words_ / 4; ++at) {
        const uint4 a = reinterpret_cast<const uint4*>(set_)[at],
                    b = __ldg(reinterpret_cast<const uint4*>(row(member)) + at);
        degree += __popc(a.x & b.x) + __popc(a.y & b.y) + __popc(a.z & b.z) + __popc(a.w & b.w);
      }
      edge_ends += degree;
      const uint64_t strangers = node_.size - 1 - degree;
      if (strangers > 0) {
        best = min(best, strangers << 32 | member);
      } else {
        atomicOr(aside_ + member / 32, 1u << member % 32);
        ++universal;
      }
    });
    for (int distance = kWarp / 2; distance > 0; distance /= 2)
      best = min(best, __shfl_xor_sync(kAllLanes, best, distance));
    return {static_cast<int32_t>(best), static_cast<int32_t>(best >> 32), warp_sum(universal),
            warp_sum(edge_ends)};
  }

  __device__ void take_aside(int32_t count) {
    __syncwarp();
    for (int32_t word = lane_id(); word < words_; word += kWarp) set_[word] &= ~aside_[word];
    node_.size -= count;
    __syncwarp();
  }

  // Lists the first few candidates that are not adjacent to the pivot, and returns how many.
  __device__ int set_strangers_aside(int32_t pivot, int most) const {
    int seen = 0;
    for (int32_t word = 0; word < words_; ++word) {
      const uint32_t bits = set_[word] & ~row(pivot)[word] & ~(word == pivot / 32 ? 1u << pivot % 32 : 0);
      const int place = seen + bits_before_own(bits);
      const bool taken = has_own_bit(bits) && place < most;
      if (taken) list_[place] = word * 32 + lane_id();
      const uint32_t taken_bits = __ballot_sync(kAllLanes, taken);
      if (lane_id() == 0) aside_[word] = taken_bits;
      seen += __popc(taken_bits);
    }
    __syncwarp();
    return seen;
  }

  // Each lane makes the child that holds one listed stranger. Returns how many need more work.
  __device__ int make_children(int listed) const {
    const bool active = lane_id() < listed;
    const int32_t member = active ? list_[lane_id()] : 0;
    const auto child_word = [&](int32_t word) {
      const uint32_t earlier = word < member / 32 ? ~0u : word == member / 32 ? (1u << member % 32) - 1 : 0;
      return set_[word] & row(member)[word] & ~(aside_[word] & earlier);
    };
    NodeHeader child{node_.root, node_.held + 1, node_.pivots, 0};
    for (int32_t word = 0; active && word < words_; ++word) child.size += __popc(child_word(word));
    const bool useful = active && child.held + child.pivots + child.size >= round_.least;
    if (useful && child.size <= 1) tally(1, child.size, 1);

    const uint32_t kept = __ballot_sync(kAllLanes, useful && child.size > 1);
    int32_t first = 0;
    if (kept != 0 && lane_id() == 0) {
      first = atomicAdd(&round_.counts->children, __popc(kept));
      if (child.held > round_.most_held) round_.counts->most_held = child.held;
    }
    first = __shfl_sync(kAllLanes, first, 0);
    if (has_own_bit(kept)) {
      uint4* target = round_.children + (first + bits_before_own(kept)) * round_.node_length();
      *reinterpret_cast<NodeHeader*>(target) = child;
      for (int32_t word = 0; word < words_; word += 4)
        *++target = {child_word(word), child_word(word + 1), child_word(word + 2), child_word(word + 3)};
    }
    __syncwarp();
    return __popc(kept);
  }

  __device__ void leave_unfinished() const {
    const int32_t place = lane_id() == 0 ? atomicAdd(&round_.counts->unfinished, 1) : 0;
    uint4* target = round_.unfinished + __shfl_sync(kAllLanes, place, 0) * round_.node_length();
    if (lane_id() == 0) *reinterpret_cast<NodeHeader*>(target) = node_;
    for (int32_t word = lane_id(); word < words_; word += kWarp)
      reinterpret_cast<uint32_t*>(target + 1)[word] = set_[word];
  }

  // Packs the candidates' own matrix into registers, a row at a time by ballot, with a lane for every 32nd
  // row. Each new row is at once ANDed with the earlier rows that it is adjacent to.
  __device__ void count_directly() const {
    for (int32_t word = 0, listed = 0; word < words_; listed += __popc(set_[word++])) {
      if (has_own_bit(set_[word])) list_[listed + bits_before_own(set_[word])] = word * 32 + lane_id();
    }
    __syncwarp();
    int32_t own[kDirectWords];
    uint32_t packed[kDirectWords][kDirectWords] = {};
    uint32_t edges = 0, triangles = 0;
#pragma unroll
    for (int top = 0; top < kDirectWords; ++top) {
      const int rows = min(node_.size - top * 32, 32);
      if (rows <= 0) break;
      own[top] = lane_id() < rows ? list_[top * 32 + lane_id()] : 0;
#pragma unroll 1
      for (int at = 0; at < rows; ++at) {
        const uint32_t* source = row(list_[top * 32 + at]);
        uint32_t fresh[kDirectWords];
#pragma unroll
        for (int part = 0; part <= top; ++part)
          fresh[part] = __ldg(source + (own[part] >> 5)) >> (own[part] & 31) & 1;
#pragma unroll
        for (int part = 0; part <= top; ++part) {
          const bool adjacent = fresh[part] && (part < top || lane_id() < at);
          fresh[part] = __ballot_sync(kAllLanes, adjacent);
          if (lane_id() == at) packed[top][part] = fresh[part];
          if (!adjacent) continue;
          ++edges;
#pragma unroll
          for (int word = 0; word <= part; ++word) triangles += __popc(packed[part][word] & fresh[word]);
        }
      }
    }
    tally_subsets(warp_sum(edges), warp_sum(triangles));
  }

  const Round& round_;
  NodeHeader node_;
  const int32_t words_;
  const uint32_t* const matrix_;
  // The warp's shared memory: the candidates, those about to leave them, and a list of vertices.
  uint32_t *const set_, *const aside_;
  int32_t* const list_;
};

}  // namespace weft::cuda
