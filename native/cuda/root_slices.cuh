// What the counting kernels share: cutting a schedule into launches, reading rows, and adding up results.
#pragma once

#include "core/counting/schedule.h"
#include "core/counting/wide.h"
#include "cuda/launch.cuh"

namespace weft::cuda {

// Hands out runs of roots, heaviest first. Launches queue up until they hold some tens of milliseconds of
// work; then it waits for them, looks for a cancel and reports.
class RootSlices {
 public:
  struct Slice {
    const int32_t* roots;
    int64_t first, count;
  };

  // `cost` is how much dearer a unit of the schedule's work is than reading one entry.
  RootSlices(Context& context, const Schedule& schedule, int64_t count, int64_t cost, OnProgress on_progress)
      : context_(context),
        schedule_(schedule),
        count_(count),
        budget_((int64_t{context.card().multiprocessors} << 25) / (cost * schedule.slowdown)),
        on_progress_(std::move(on_progress)) {}

  bool done() const { return position_ >= count_; }
  int64_t position() const { return position_; }
  // Of the next root.
  int64_t work() const { return schedule_.work(position_); }
  double fraction_at(int64_t position) const {
    return static_cast<double>(schedule_.before[position]) / static_cast<double>(schedule_.before[count_]);
  }

  // The next roots with more work than `floor`. The first `wave` of them run side by side, and so are taken
  // whatever their work.
  Slice take(int64_t floor, int64_t wave = 1, int64_t most = int64_t{1} << 24) {
    const int64_t first = position_, before = schedule_.before[first];
    if (before - finished_ >= budget_) {
      context_.synchronize();
      finished_ = before;
      if (timer_.due()) on_progress_(fraction_at(first));
    }
    context_.throw_if_cancelled();
    const int64_t affordable = std::max(schedule_.position_at(before + budget_), first + wave);
    position_ =
        std::max(first + 1, std::min({count_, schedule_.heavier_than(floor), affordable, first + most}));
    return {schedule_.roots.data() + first, first, position_ - first};
  }

 private:
  Context& context_;
  const Schedule& schedule_;
  const int64_t count_, budget_;
  const OnProgress on_progress_;
  ReportTimer timer_;
  int64_t position_ = 0, finished_ = 0;
};

// How many blocks can each have this much scratch memory, of those that could run at once.
inline int64_t blocks_with_scratch(const Context& context, int64_t blocks, int64_t bytes_each) {
  const int64_t allowance = context.affordable(static_cast<int64_t>(context.card().memory_bytes / 16), 2);
  return std::clamp<int64_t>(allowance / std::max<int64_t>(bytes_each, 1), 1, blocks);
}

// A group of lanes calls `visit(position, value)` for each value of a list, with several reads in flight.
template <int kLanes, class Visit>
__device__ __forceinline__ void scan_list(const int32_t* list, int32_t length, Visit&& visit) {
  constexpr int kDepth = 4;
  for (int32_t at = threadIdx.x % kLanes; at < length; at += kDepth * kLanes) {
    int32_t values[kDepth];
#pragma unroll
    for (int step = 0; step < kDepth; ++step)
      values[step] = at + step * kLanes < length ? __ldg(list + at + step * kLanes) : -1;
#pragma unroll
    for (int step = 0; step < kDepth; ++step) {
      if (values[step] >= 0) visit(at + step * kLanes, values[step]);
    }
  }
}

// Blocks spread their additions over several copies of the sums, so that they seldom wait for each other.
constexpr int kTotalCopies = 64;

template <size_t Count>
class Totals {
 public:
  explicit Totals(Context& context)
      : context_(context), copies_(context.zeros<WideSums<Count>>(kTotalCopies)) {}

  WideSums<Count>* data() const { return copies_.data(); }

  // What was added since the last call.
  WideSums<Count> take() const {
    WideSums<Count> total{};
    for (const WideSums<Count>& copy : context_.download(copies_)) {
      for (size_t at = 0; at < Count; ++at) total[at].add(copy[at]);
    }
    context_.zero_bytes(copies_.data(), copies_.bytes());
    return total;
  }

 private:
  Context& context_;
  Array<WideSums<Count>> copies_;
};

__device__ __forceinline__ uint64_t atomic_add(uint64_t* target, uint64_t value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(target), value);
}

// Every lane of the warp must call this.
__device__ inline void add_over_warp(Wide* total, Wide value) {
  if (!__any_sync(kAllLanes, (value.low | value.high) != 0)) return;
  for (int distance = kWarp / 2; distance > 0; distance /= 2)
    value.add(
        {__shfl_xor_sync(kAllLanes, value.low, distance), __shfl_xor_sync(kAllLanes, value.high, distance)});
  if (lane_id() != 0) return;
  value.high += atomic_add(&total->low, value.low) + value.low < value.low;
  if (value.high != 0) atomic_add(&total->high, value.high);
}

template <size_t Count>
__device__ __forceinline__ void add_to_totals(WideSums<Count>* totals, const WideSums<Count>& sums) {
#pragma unroll
  for (size_t at = 0; at < Count; ++at) add_over_warp(&totals[blockIdx.x % kTotalCopies][at], sums[at]);
}

}  // namespace weft::cuda
