// Runs a plan with a warp for each worker: see core/search/worker.h. Above the last level the warp builds
// each set together, a vertex a lane. At the last level, where nearly all the time goes, it divides into
// groups that take a candidate each: single lanes when there are many short scans, and wider groups when
// there are few or long ones. Warps stop by the clock, or when many have run dry, and the host then cuts up
// what they had left.
#include "core/ops/run_plan.h"
#include "core/search/worker.h"
#include "cuda/launch.cuh"

namespace weft::cuda {
namespace {

using namespace search;

constexpr int kWarpsPerBlock = 4;
constexpr int kThreads = kWarpsPerBlock * kWarp;
constexpr int kBlocksPerMultiprocessor = 8;
constexpr int64_t kCyclesBetweenPolls = 1 << 15;
constexpr int64_t kLeastStintNanoseconds = 250'000;
// A group widens until no lane has more than about this many vertices to scan.
constexpr int32_t kScanPerLane = 256;

__device__ __forceinline__ int64_t nanoseconds_now() {
  uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return static_cast<int64_t>(now);
}

// 2^shift neighbouring lanes.
struct Group {
  int shift;

  __device__ int member() const { return lane_id() & ((1 << shift) - 1); }
  __device__ bool leads() const { return member() == 0; }
  __device__ int number() const { return lane_id() >> shift; }
  __device__ int peers() const { return kWarp >> shift; }
  __device__ int32_t batch() const { return peers(); }

  __device__ int32_t count_passing(const Selector& selector, const Scan& scan) const {
    const int width = 1 << shift;
    const int32_t* items = scan.list.items + member();
    int32_t passed = 0;
    for (int32_t left = (scan.list.size - member() + width - 1) >> shift; left > 0; left -= 32) {
      const int count = lesser(left, 32);
      passed += count_bits(selector.passing(scan, count, [&](const List& test) {
        uint32_t mask = 0;
        if (test.bits) {
#pragma unroll 4
          for (int at = 0; at < count; ++at) mask |= bit_at(test.bits, items[at << shift]) << at;
        } else {
          for (int at = 0; at < count; ++at) mask |= uint32_t{contains(test, items[at << shift])} << at;
        }
        return mask;
      }));
      items += 32 << shift;
    }
    const uint32_t lanes = first_bits(width) << (lane_id() - member());
    for (int distance = width / 2; distance > 0; distance /= 2)
      passed += __shfl_xor_sync(lanes, passed, distance);
    return passed;
  }
};

class Warp {
 public:
  static constexpr int kLanes = kWarp;

  __device__ explicit Warp(const Slice& slice) : slice_(slice), began_(nanoseconds_now()) {
    polled_ = clock64();
  }

  __device__ int lane() const { return lane_id(); }
  __device__ bool leads() const { return lane_id() == 0; }
  template <class T>
  __device__ void put(T& place, const T& value) const {
    __syncwarp();
    if (leads()) place = value;
    __syncwarp();
  }
  __device__ uint32_t ballot(bool vote) const { return __ballot_sync(kAllLanes, vote); }
  __device__ int64_t broadcast(int64_t value) const { return __shfl_sync(kAllLanes, value, 0); }
  __device__ int64_t sum(int64_t value) const { return warp_sum(value); }

  __device__ int64_t add(int64_t* place, int64_t amount) const {
    return static_cast<int64_t>(
        atomicAdd(reinterpret_cast<unsigned long long*>(place), static_cast<unsigned long long>(amount)));
  }

  __device__ uint32_t members(const int32_t* items, int count, const List& test) const {
    return ballot(lane() < count && contains(test, items[lane()]));
  }

  __device__ void store_passing(const int32_t* items, uint32_t mask, int32_t* target) const {
    if (mask >> lane() & 1) target[count_bits(mask & first_bits(lane()))] = items[lane()];
  }

  // Each lane's selector has one of the next `candidates` as its newest vertex.
  __device__ Group group_for(const Selector& selector, int32_t candidates) const {
    int32_t longest = 0;
    for (int at = 0; at < slice_.plan.counts.pools; ++at)
      longest = greater(longest, selector.scan_length(slice_.plan.pools[at].selection));
    int shift = __clz(candidates - 1) - 27;
    while (shift < 5 && ballot(longest > kScanPerLane << shift)) ++shift;
    return {shift};
  }

  __device__ bool due() {
    bool stop = slice_.nanoseconds == 0;
    if (leads() && clock64() - polled_ >= kCyclesBetweenPolls) {
      polled_ = clock64();
      const int64_t elapsed = nanoseconds_now() - began_;
      const volatile int64_t& idle = slice_.counters->idle;
      stop = elapsed >= slice_.nanoseconds ||
             (elapsed >= kLeastStintNanoseconds && starving(idle, slice_.workers));
    }
    return ballot(stop);
  }

 private:
  const Slice& slice_;
  const int64_t began_;
  int64_t polled_;
};

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    run_warps(const __grid_constant__ Slice slice) {
  __shared__ Frame frames[kWarpsPerBlock];
  extern __shared__ List sets[];
  const int warp = threadIdx.x / kWarp;
  const int64_t number = global_thread() / kWarp;
  if (number >= slice.workers) return;
  Warp team(slice);
  Worker<Warp>(slice, team, frames[warp], sets + warp * slice.plan.counts.sets, number).run();
}

// A block a row.
__global__ void fill_bitmaps(CsrView graph, const int32_t* rows, uint32_t* bitmaps) {
  const int32_t row = rows[blockIdx.x];
  uint32_t* bits = bitmaps + blockIdx.x * divide_up<int64_t>(graph.columns, 32);
  for (int64_t at = graph.offsets[row] + threadIdx.x; at < graph.offsets[row + 1]; at += blockDim.x)
    atomicOr(&bits[graph.indices[at] >> 5], 1u << (graph.indices[at] & 31));
}

size_t set_bytes(const PlanCounts& plan) { return sizeof(List) * kWarpsPerBlock * plan.sets; }

void run_slice(weft::Context& context, const Slice& slice) {
  const Grid grid{divide_up(slice.workers, kWarpsPerBlock), kThreads, set_bytes(slice.plan.counts)};
  launch(static_cast<Context&>(context), run_warps, grid, slice);
}

int64_t part_of_memory(const Context& context, int64_t divisor, int64_t most) {
  return context.affordable(std::min(static_cast<int64_t>(context.card().memory_bytes) / divisor, most), 3);
}

}  // namespace
}  // namespace weft::cuda

namespace weft {

const search::RowBitmaps& row_bitmaps(cuda::Context& context, const Csr& graph) {
  const auto fill = [&](const Array<int32_t>& rows, uint32_t* bitmaps) {
    cuda::launch(context, cuda::fill_bitmaps, {rows.size(), 128}, graph.view(), rows.data(), bitmaps);
  };
  const int64_t bytes = cuda::part_of_memory(context, 32, int64_t{1} << 30);
  return graph.derived<search::RowBitmaps>([&] { return search::make_bitmaps(context, graph, bytes, fill); });
}

search::Crew search_crew(cuda::Context& context, const search::PlanCounts& plan) {
  const int blocks = cuda::resident_blocks(context, cuda::run_warps, cuda::kThreads, cuda::set_bytes(plan));
  return {int64_t{blocks} * cuda::kWarpsPerBlock, cuda::part_of_memory(context, 8, int64_t{4} << 30),
          cuda::kWarp, cuda::run_slice};
}

}  // namespace weft
