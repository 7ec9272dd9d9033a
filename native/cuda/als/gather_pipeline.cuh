// Brings a row's vectors from the float16 table through three stages of shared memory, to be summed.
#pragma once

#include "core/ops/als.h"
#include "cuda/als/register_gram.cuh"
#include "cuda/als/row_schedule.h"
#include "cuda/als/scales.cuh"

namespace weft::cuda {

constexpr int kStageEntries = kWarp;

template <int Tiles>
struct Stage {
  // 8 of padding put the rows of a fragment in different banks.
  __half vectors[kStageEntries][16 * Tiles + 8];
  __half targets[2][kStageEntries], weights[kStageEntries];
};

// Lane n holds the column of the stage's entry n, or −1 past the row's end.
template <int Tiles>
__device__ __forceinline__ void gather(Stage<Tiles>& stage, const __half* table, int32_t column) {
  constexpr int kChunks = 2 * Tiles, kGroup = kChunks < 8 ? (Tiles == 3 ? 8 : kChunks) : 8;
  constexpr int kAtOnce = RegisterGram<Tiles>::kThreads / kGroup;
#pragma unroll
  for (int first = 0; first < kStageEntries; first += kAtOnce) {
    const int entry = first + threadIdx.x / kGroup, chunk = threadIdx.x % kGroup;
    const int32_t source = __shfl_sync(kAllLanes, column, entry);
    if (first + kAtOnce > kStageEntries && entry >= kStageEntries) break;
    const auto* from = reinterpret_cast<const __half(*)[16 * Tiles]>(
        table + 8 * chunk)[static_cast<uint32_t>(max(source, 0))];
#pragma unroll
    for (int more = 0; more < kChunks; more += kGroup) {
      if (more + kGroup <= kChunks || chunk + more < kChunks)
        copy_async(&stage.vectors[entry][8 * (chunk + more)], from + 8 * more, source);
    }
  }
  commit_copies();
}

// The columns of a piece's first three stages, a lane an entry.
struct FirstColumns {
  int32_t of_stage[3];
};

// Each load is used well after it is issued, so that no warp waits for it. Starting takes only two of the
// stages, and may come long before the summing.
template <int Tiles, bool Implicit>
class GatherPipeline {
 public:
  __device__ GatherPipeline(const SolveRows& problem, const Scales& scales, const __half* table,
                            Stage<Tiles>* stages, int warp)
      : problem_(problem),
        scales_(scales),
        table_(table),
        stages_(stages),
        keeps_targets_(warp == RegisterGram<Tiles>::kWarps - 1) {}

  __device__ __forceinline__ FirstColumns first_columns(const EntrySpan& span) const {
    return {{column_at(span, 0), column_at(span, kStageEntries), column_at(span, 2 * kStageEntries)}};
  }

  __device__ __forceinline__ void start(const EntrySpan& span, const FirstColumns& columns) {
#pragma unroll
    for (int stage = 0; stage < 2; ++stage) {
      span.length > stage* kStageEntries ? gather(stages_[stage], table_, columns.of_stage[stage])
                                         : commit_copies();
      ratings_[stage] = fetch_rating(span, stage * kStageEntries, columns.of_stage[stage]);
    }
    column_ = columns.of_stage[2];
  }

  __device__ __forceinline__ void sum(const EntrySpan& span, RegisterGram<Tiles>& gram) {
    const int lane = lane_id();
    Stage<Tiles>*now = stages_, *next = stages_ + 1, *last = stages_ + 2;
    float2 rating = ratings_[1];
    put_rating(*now, ratings_[0]);
    for (int first = 0; first < span.length; first += kStageEntries) {
      await_copies<1>();
      __syncthreads();
      put_rating(*next, rating);
      first + 2 * kStageEntries < span.length ? gather(*last, table_, column_) : commit_copies();
      rating = fetch_rating(span, first + 2 * kStageEntries, column_);
      column_ = column_at(span, first + 3 * kStageEntries);
#pragma unroll
      for (int term = 0; term < kStageEntries; term += 16) {
        if (term > 0 && first + term >= span.length) break;
        const auto words = [&](const __half* line) {
          const auto* pairs = reinterpret_cast<const uint32_t*>(line + term) + lane % 4;
          return uint2{pairs[0], pairs[4]};
        };
        gram.template add_vectors<Implicit>(now->vectors + term, words(now->targets[lane / 4 % 2]),
                                            Implicit ? words(now->weights) : uint2{});
      }
      Stage<Tiles>* done = now;
      now = next, next = last, last = done;
    }
  }

 private:
  __device__ __forceinline__ int32_t column_at(const EntrySpan& span, int first) const {
    return first + lane_id() < span.length ? problem_.matrix.indices[span.first_entry + first + lane_id()]
                                           : -1;
  }

  // The value, and its column's bias.
  __device__ __forceinline__ float2 fetch_rating(const EntrySpan& span, int first, int32_t column) const {
    if (!keeps_targets_ || column < 0) return {};
    return {problem_.matrix.values[span.first_entry + first + lane_id()],
            !Implicit && problem_.fixed.biases ? problem_.fixed.biases[column] : 0};
  }

  __device__ __forceinline__ void put_rating(Stage<Tiles>& stage, float2 rating) const {
    if (!keeps_targets_) return;
    const float target =
        (Implicit ? 1 + rating.x : rating.x - problem_.objective.mean - rating.y) * scales_.target;
    const __half rounded = __float2half(target);
    stage.targets[0][lane_id()] = rounded;
    stage.targets[1][lane_id()] = __float2half(target - __half2float(rounded));
    if (Implicit) stage.weights[lane_id()] = __float2half(rating.x * scales_.weight);
  }

  const SolveRows& problem_;
  const Scales& scales_;
  const __half* const table_;
  Stage<Tiles>* const stages_;
  const bool keeps_targets_;
  int32_t column_;
  float2 ratings_[2];
};

}  // namespace weft::cuda
