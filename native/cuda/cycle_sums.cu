// A block counts a root's wedges in a table: see core/ops/cycle_sums.h. A root with many wedges has a cell
// for every vertex below it, the highest and so the busiest of them in shared memory. Any other has a hash
// table sized to its wedges, in shared memory if that fits. No table is larger than a cell for each vertex.
#include <bit>

#include "core/ops/cycle_sums.h"
#include "cuda/root_slices.cuh"

namespace weft::cuda {
namespace {

constexpr int kLanes = 8, kMostThreads = 1024;
// A table with a cell for every vertex is worth clearing for one wedge in this many cells.
constexpr int64_t kCellsPerWedge = 16;

// Words of shared and of global memory that each block has.
struct TableMemory {
  int32_t near_words, far_words;
  uint32_t* far;
};

class DirectTable {
 public:
  __device__ DirectTable(uint32_t* near, uint32_t* far, TableMemory sizes, int32_t root)
      : near_(near), far_(far), base_(max(root - sizes.near_words, 0)), slots_(root) {}

  __device__ int32_t slots() const { return slots_; }
  __device__ int32_t end_at(int32_t slot) const { return slot; }
  __device__ uint32_t count_at(int32_t slot) const { return count(slot); }
  __device__ void clear(int32_t slot) const { (slot >= base_ ? near_[slot - base_] : far_[slot]) = 0; }
  __device__ uint32_t count(int32_t end) const { return end >= base_ ? near_[end - base_] : far_[end]; }
  __device__ uint32_t add(int32_t end) const {
    return end >= base_ ? atomicAdd(near_ + (end - base_), 1) : atomicAdd(far_ + end, 1);
  }

 private:
  uint32_t *near_, *far_;
  int32_t base_, slots_;
};

// Linear probing, at most half full. It lies wholly in one kind of memory.
class HashTable {
 public:
  __device__ HashTable(uint32_t* near, uint32_t* far, TableMemory sizes, int32_t)
      : ends_(sizes.near_words > 0 ? near : far), slots_((sizes.near_words + sizes.far_words) / 2) {}

  __device__ int32_t slots() const { return slots_; }
  __device__ int32_t end_at(int32_t slot) const { return static_cast<int32_t>(ends_[slot]); }
  __device__ uint32_t count_at(int32_t slot) const { return ends_[slots_ + slot]; }
  __device__ void clear(int32_t slot) const {
    ends_[slot] = kEmpty;
    ends_[slots_ + slot] = 0;
  }
  __device__ uint32_t count(uint32_t end) const {
    int32_t slot = home(end);
    while (ends_[slot] != end && ends_[slot] != kEmpty) slot = (slot + 1) & (slots_ - 1);
    return count_at(slot);
  }
  __device__ uint32_t add(uint32_t end) const {
    for (int32_t slot = home(end);; slot = (slot + 1) & (slots_ - 1)) {
      const uint32_t there = atomicCAS(ends_ + slot, kEmpty, end);
      if (there == kEmpty || there == end) return atomicAdd(ends_ + slots_ + slot, 1);
    }
  }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;
  __device__ int32_t home(uint32_t end) const {
    return static_cast<int32_t>(__umulhi(end * 0x9e3779b1u, slots_));
  }

  uint32_t* ends_;
  int32_t slots_;
};

template <class Table>
__device__ void join_ends(const RankedView& graph, int32_t root, const Table& table, CycleSums& sums) {
  for (int32_t first = threadIdx.x / kLanes * kLanes; first < table.slots(); first += blockDim.x) {
    for (int32_t slot = first; slot < min(first + kLanes, table.slots()); ++slot) {
      const uint32_t wedges = table.count_at(slot);
      if (wedges == 0) continue;
      const int32_t end = table.end_at(slot);
      uint64_t onward = 0;
      scan_list<kLanes>(graph.indices + graph.higher[end], graph.higher_count(end),
                        [&](int32_t, int32_t other) {
                          if (other < root) onward += table.count(other);
                        });
      sums.add_end(wedges, onward);
    }
  }
  for (int64_t entry = graph.offsets[root] + threadIdx.x; entry < graph.higher[root]; entry += blockDim.x)
    sums.add_middle(table.count(graph.indices[entry]), graph.higher[root] - graph.offsets[root]);
}

// Adds up a group's counts first, since they all go to one place.
__device__ void credit(uint64_t* place, uint64_t cycles) {
  const unsigned group = ((1u << kLanes) - 1) << lane_id() / kLanes * kLanes;
  for (int distance = kLanes / 2; distance > 0; distance /= 2)
    cycles += __shfl_xor_sync(group, cycles, distance);
  if (threadIdx.x % kLanes == 0 && cycles > 0) atomic_add(place, cycles);
}

template <class Table>
__device__ void credit_vertices(const RankedView& graph, int32_t root, const Table& table,
                                uint64_t* at_vertex) {
  uint64_t own = 0;
  for (int32_t slot = threadIdx.x; slot < table.slots(); slot += blockDim.x) {
    const uint64_t cycles = pairs_of(table.count_at(slot));
    if (cycles > 0) atomic_add(at_vertex + table.end_at(slot), cycles);
    own += cycles;
  }
  credit(at_vertex + root, own);
  for (int64_t entry = graph.higher[root] - 1 - threadIdx.x / kLanes; entry >= graph.offsets[root];
       entry -= blockDim.x / kLanes) {
    const int32_t middle = graph.indices[entry];
    uint64_t cycles = 0;
    scan_list<kLanes>(graph.indices + graph.offsets[middle], graph.mirror[entry],
                      [&](int32_t, int32_t end) { cycles += table.count(end) - 1; });
    credit(at_vertex + middle, cycles);
  }
}

// Crediting is compiled apart, so that a total pays no registers for it.
template <class Table, bool kCredits>
__global__ void __launch_bounds__(kMostThreads)
    sum_roots(RankedView graph, RootSlices::Slice slice, TableMemory memory, const uint32_t* triangles,
              bool five_cycles, uint64_t* at_vertex, WideSums<CycleSums::kCount>* totals) {
  extern __shared__ uint32_t near[];
  CycleSums sums;
  for (int64_t task = blockIdx.x; task < slice.count; task += gridDim.x) {
    const int32_t root = slice.roots[task];
    const Table table(near, memory.far + int64_t{blockIdx.x} * memory.far_words, memory, root);
    for (int32_t slot = threadIdx.x; slot < table.slots(); slot += blockDim.x) table.clear(slot);
    __syncthreads();

    // Longest rows first, so that the block's groups finish together.
    const int64_t start = graph.higher[root] - 1 - threadIdx.x / kLanes, lowest = graph.offsets[root];
    for (int64_t entry = start; entry >= lowest; entry -= blockDim.x / kLanes) {
      uint64_t cycles = 0;
      scan_list<kLanes>(graph.indices + graph.offsets[graph.indices[entry]], graph.mirror[entry],
                        [&](int32_t, int32_t end) { cycles += table.add(end); });
      sums.sums[CycleSums::cycle4].add(cycles);
    }
    __syncthreads();

    for (int64_t entry = start; triangles && entry >= lowest; entry -= blockDim.x / kLanes) {
      const int32_t middle = graph.indices[entry], root_degree = graph.degree(root),
                    middle_degree = graph.degree(middle);
      const int64_t row = graph.offsets[middle];
      const uint64_t own_triangles = triangles[entry];
      scan_list<kLanes>(graph.indices + row, graph.mirror[entry], [&](int32_t at, int32_t end) {
        const uint32_t twins = table.count(end) - 1;
        if (twins > 0)
          sums.add_wedge(twins, root_degree, middle_degree, graph.degree(end),
                         own_triangles + triangles[row + at]);
      });
    }
    if (five_cycles) join_ends(graph, root, table, sums);
    if constexpr (kCredits) credit_vertices(graph, root, table, at_vertex);
    __syncthreads();
  }
  add_to_totals(totals, sums.sums);
}

TableMemory table_sizes(const Context& context, bool direct, int32_t vertices, int64_t work) {
  const auto shared_words = static_cast<int32_t>(context.card().shared_bytes / sizeof(uint32_t));
  if (direct) return {std::min(vertices, shared_words), std::max(vertices - shared_words, 0), nullptr};
  const auto words = static_cast<int32_t>(2 * std::bit_ceil(static_cast<uint64_t>(2 * work)));
  return words <= shared_words ? TableMemory{words, 0, nullptr} : TableMemory{0, words, nullptr};
}

}  // namespace
}  // namespace weft::cuda

namespace weft {

CycleSums sum_cycles(cuda::Context& context, const SumCycles& task) {
  using namespace cuda;
  const RankedGraph& graph = task.graph;
  const Totals<CycleSums::kCount> totals(context);
  const int64_t cost =
      8 + (task.triangles || task.at_vertex ? 8 : 0) + (task.five_cycles ? graph.clique_width(0) / 4 : 0);
  const int64_t direct_floor = graph.vertices / kCellsPerWedge;
  for (RootSlices slices(context, graph.cycles, graph.cycles.size(), cost, task.on_progress);
       !slices.done();) {
    const int64_t work = slices.work();
    const bool direct = work > direct_floor;
    const auto kernel = task.at_vertex
                            ? (direct ? sum_roots<DirectTable, true> : sum_roots<HashTable, true>)
                            : (direct ? sum_roots<DirectTable, false> : sum_roots<HashTable, false>);
    TableMemory memory = table_sizes(context, direct, graph.vertices, work);
    const int threads = static_cast<int>(
        std::clamp<uint64_t>(std::bit_ceil(static_cast<uint64_t>(work / 4)), kWarp, kMostThreads));
    const size_t shared_bytes = memory.near_words * sizeof(uint32_t);
    const int64_t wave = blocks_with_scratch(context, resident_blocks(context, kernel, threads, shared_bytes),
                                             int64_t{memory.far_words} * sizeof(uint32_t));
    const auto slice = slices.take(direct ? direct_floor : threads > kWarp ? work / 4 : 0, wave);
    // Blocks that need no memory of their own take one root each, and the card balances them.
    const int64_t blocks = direct && memory.far_words == 0 ? slice.count : std::min(slice.count, wave);
    const Array<uint32_t> far = context.allocate<uint32_t>(blocks * memory.far_words);
    memory.far = far.data();
    launch(context, kernel, {blocks, threads, shared_bytes}, graph.view(), slice, memory,
           task.triangles.data(), task.five_cycles, task.at_vertex.data(), totals.data());
  }
  return {totals.take()};
}

}  // namespace weft
