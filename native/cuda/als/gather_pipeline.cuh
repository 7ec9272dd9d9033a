// Brings the vectors of a run of rows from the float16 table through two stages of shared memory, 32 entries
// each. The stream does not stop at a row's end: the next row's first entries arrive while this one is
// solved.
#pragma once

#include "core/ops/als.h"
#include "cuda/als/half_table.cuh"
#include "cuda/als/register_gram.cuh"
#include "cuda/als/row_schedule.h"

namespace weft::cuda {

constexpr int kStageEntries = kWarp, kLongestRun = 16;

template <int Blocks>
struct alignas(16) Stage {
  __half vectors[kStageEntries][8 * Blocks];
  // A target's float16 part, and what that left over.
  __half targets[2][kStageEntries], weights[kStageEntries];
  // −1 past the row's end.
  int32_t columns[kStageEntries];
  float values[kStageEntries], biases[kStageEntries];
};

template <int Blocks>
struct Gathering {
  Stage<Blocks> stages[2];
  // The run, and then empty pieces.
  RowPiece pieces[kLongestRun + 3];
};

// An entry takes three steps, each a stage's time after the one before: its column is fetched, then its
// vector and bias, and then it is summed. Every fetch goes straight to shared memory, and so holds no
// register.
template <int Blocks>
class GatherPipeline {
  using Shape = GramShape<Blocks>;

 public:
  __device__ __forceinline__ GatherPipeline(const SolveRows& problem, const Scales& scales,
                                            const HalfTable& table, Gathering<Blocks>& shared,
                                            const RowPiece* run, int count)
      : problem_(problem), scales_(scales), table_(table), stages_(shared.stages), pieces_(shared.pieces) {
    auto& stages = shared.stages;
    if (threadIdx.x < kLongestRun + 3)
      shared.pieces[threadIdx.x] = static_cast<int>(threadIdx.x) < count ? run[threadIdx.x] : RowPiece{};
    // What is never fetched stays zero: the blocks past the table's, and the biases of a model with none.
    for (int at = threadIdx.x; at < sizeof stages / sizeof(uint4); at += Shape::kThreads)
      reinterpret_cast<uint4*>(stages)[at] = {};
    Shape::synchronize();
    fetch_entries(stages[0]);
    fetch_entries(stages[1]);
    await_copies();
    Shape::synchronize();
    fetch_vectors(stages[0]);
  }

  // Adds the next piece, which has this many entries. An empty one still takes a stage.
  template <bool Implicit>
  __device__ __forceinline__ void sum(int length, RegisterGram<Blocks>& gram) {
    do {
      Stage<Blocks>& stage = stages_[now_];
      now_ ^= 1;
      await_copies();
      if (keeps_entries()) put_target<Implicit>(stage);
      Shape::synchronize();
      fetch_vectors(stages_[now_]);
      fetch_entries(stage);
      Shape::as_warp(warp_, [&](auto own) {
#pragma unroll
        for (int term = 0; term < kStageEntries; term += 16) {
          if (term > 0 && term >= length) break;
          const auto words = [&](const __half* line) {
            const auto* pairs = reinterpret_cast<const uint32_t*>(line + term) + lane_id() % 4;
            return uint2{pairs[0], pairs[4]};
          };
          gram.template add_vectors<own, Implicit>(stage.vectors + term,
                                                   words(stage.targets[lane_id() / 4 % 2]),
                                                   Implicit ? words(stage.weights) : uint2{});
        }
      });
    } while ((length -= kStageEntries) > 0);
  }

 private:
  __device__ bool keeps_entries() const { return warp_ == Shape::kWarps - 1; }

  __device__ __forceinline__ void fetch_entries(Stage<Blocks>& stage) {
    if (!keeps_entries()) return;
    const RowPiece& piece = pieces_[next_piece_];
    const int lane = lane_id(), unread = agreed(piece.length) - read_;
    const int64_t entry = piece.first_entry + (read_ + lane);
    if (lane < unread)
      copy_async(stage.columns + lane, problem_.matrix.indices + entry, 0);
    else
      stage.columns[lane] = -1;
    copy_async(stage.values + lane, problem_.matrix.values + entry, unread - 1 - lane);
    read_ += kStageEntries;
    if (unread <= kStageEntries) read_ = 0, ++next_piece_;
  }

  __device__ __forceinline__ void fetch_vectors(Stage<Blocks>& stage) const {
    // A group of lanes copies one vector at a time. The cache pays only when that fills a line of it.
    constexpr int kGroup = Blocks <= 5 ? Blocks - 1 : 8, kEach = kStageEntries * kGroup / Shape::kThreads;
    const uint32_t first = threadIdx.x / kGroup * kEach, block = threadIdx.x % kGroup;
    struct alignas(kEach < 4 ? 4 * kEach : 16) Columns {
      int32_t of[kEach];
    };
    const Columns columns = *reinterpret_cast<const Columns*>(stage.columns + first);
    auto* to = reinterpret_cast<uint4*>(stage.vectors[first]) + block;
#pragma unroll
    for (int entry = 0; entry < kEach; ++entry) {
      const int32_t column = columns.of[entry];
      const auto* from = reinterpret_cast<const uint4*>(reinterpret_cast<const char*>(table_.data + block) +
                                                        uint64_t{uint32_t(column)} * (16 * table_.blocks));
#pragma unroll
      for (int more = 0; more < Blocks; more += kGroup) {
        if (block + more < table_.blocks)
          copy_async<kGroup == 8>(to + entry * Blocks + more, from + more, column);
      }
    }
    if (keeps_entries() && problem_.fixed.biases) {
      const int32_t column = stage.columns[lane_id()];
      copy_async(stage.biases + lane_id(), problem_.fixed.biases + column, column);
    }
  }

  template <bool Implicit>
  __device__ __forceinline__ void put_target(Stage<Blocks>& stage) const {
    const float value = stage.values[lane_id()];
    const float target =
        (Implicit ? 1 + value : value - problem_.objective.mean - stage.biases[lane_id()]) * scales_.target;
    const __half rounded = __float2half(target);
    stage.targets[0][lane_id()] = rounded;
    stage.targets[1][lane_id()] = __float2half(target - __half2float(rounded));
    if (Implicit) stage.weights[lane_id()] = __float2half(value * scales_.weight);
  }

  const SolveRows& problem_;
  const Scales& scales_;
  const HalfTable& table_;
  Stage<Blocks>* const stages_;
  const RowPiece* const pieces_;
  const int warp_ = Shape::this_warp();
  int next_piece_ = 0, read_ = 0, now_ = 0;
};

}  // namespace weft::cuda
