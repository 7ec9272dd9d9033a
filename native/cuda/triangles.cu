// Triangles, in all or for each edge, from their middle vertex. A block indexes a root's higher neighbours,
// and reads, in the row of each lower neighbour, only what comes after the root. That looks at each pair of a
// vertex's higher neighbours once, which is several times less than intersecting the rows of every edge.
#include "core/ops/triangles.h"
#include "cuda/neighbour_index.cuh"
#include "cuda/root_slices.cuh"
#include "cuda/short_lists.cuh"

namespace weft::cuda {
namespace {

constexpr int kLanes = 8;
// A lighter root gets only a warp, and a heavier one is shared among several blocks.
constexpr int64_t kLightWork = 1 << 11, kBlockWork = 1 << 15;
constexpr int32_t kMostCounters = 2048;

struct Launch {
  const int32_t* roots;
  int32_t parts;
  // In shared memory: the index's cells, then a counter for each of the root's first higher neighbours.
  int32_t cells, counters;
};

// A triangle is added to the lower entry of the edge below the root, and to the higher entries of the others.
template <bool kPerEntry>
__global__ void __launch_bounds__(256)
    count_from_middles(RankedView graph, Launch launch, uint32_t* per_entry, WideSums<1>* totals) {
  extern __shared__ uint2 cells[];
  const int32_t root = launch.roots[blockIdx.x / launch.parts];
  if (graph.higher_count(root) == 0) return;
  uint32_t* counters = reinterpret_cast<uint32_t*>(cells + launch.cells);
  const int32_t counter_count = min(launch.counters, graph.higher_count(root));
  for (int32_t at = threadIdx.x; at < counter_count; at += blockDim.x) counters[at] = 0;
  const NeighbourIndex index(graph, root, cells, launch.cells);

  const int64_t higher = graph.higher[root];
  const int groups = blockDim.x / kLanes;
  uint64_t total = 0;
  for (int64_t first = graph.offsets[root] + blockIdx.x % launch.parts * groups; first < higher;
       first += int64_t{launch.parts} * groups) {
    const int64_t entry = first + threadIdx.x / kLanes;
    uint32_t found = 0;
    if (entry < higher) {
      const int64_t start = graph.opposite(entry) + 1;
      const auto length = static_cast<int32_t>(graph.offsets[graph.indices[entry] + 1] - start);
      scan_list<kLanes>(graph.indices + start, length, [&](int32_t at, int32_t top) {
        index.find(top, [&](int32_t position) {
          ++found;
          if constexpr (kPerEntry) {
            atomicAdd(per_entry + start + at, 1);
            if (position < counter_count)
              atomicAdd(counters + position, 1);
            else
              atomicAdd(per_entry + higher + position, 1);
          }
        });
      });
    }
    total += found;
    if constexpr (kPerEntry) {
      found = warp_sum<kLanes>(found);
      if (found != 0 && threadIdx.x % kLanes == 0) per_entry[entry] = found;
    }
  }
  if constexpr (kPerEntry) {
    __syncthreads();
    for (int32_t at = threadIdx.x; at < counter_count; at += blockDim.x) {
      if (counters[at] != 0) atomicAdd(per_entry + higher + at, counters[at]);
    }
  }
  add_to_totals<1>(totals, {Wide{total, 0}});
}

template <bool kPerEntry>
__global__ void __launch_bounds__(kLightWarps* kWarp)
    count_from_light_middles(RankedView graph, RootSlices::Slice slice, uint32_t* per_entry,
                             WideSums<1>* totals) {
  __shared__ uint32_t words[kLightWarps][NeighbourFilter::kWords];
  const int64_t task = global_thread() / kWarp;
  if (task >= slice.count) return;
  const int32_t root = slice.roots[task];
  if (graph.higher_count(root) == 0) return;
  const NeighbourFilter filter(graph.above<false>(root), words[threadIdx.x / kWarp]);

  const int64_t higher = graph.higher[root];
  uint32_t found = 0;
  for (int64_t first = graph.offsets[root]; first < higher; first += kWarp) {
    const int64_t own = first + lane_id();
    const JoinedLists lists(own < higher ? graph.opposite(own) + 1 : 0, own < higher ? graph.beyond(own) : 0);
    lists.scan(graph, [&](int owner, int64_t entry, int32_t top) {
      filter.find(top, [&](int32_t position) {
        ++found;
        if constexpr (kPerEntry) {
          for (const int64_t side : {first + owner, entry, higher + position}) atomicAdd(per_entry + side, 1);
        }
      });
    });
  }
  add_to_totals<1>(totals, {Wide{found, 0}});
}

__global__ void add_opposite_entries(RankedView graph, int64_t entries, uint32_t* per_entry) {
  const int64_t entry = global_thread();
  if (entry >= entries) return;
  const int64_t opposite = graph.opposite(entry);
  if (opposite > entry) per_entry[entry] = per_entry[opposite] += per_entry[entry];
}

// The same in two passes, which go no further than an entry that has no triangle: the later entry of each
// edge is added to the earlier, and the sum is then copied back.
template <bool kBack>
__global__ void pass_to_opposites(RankedView graph, int64_t entries, uint32_t* per_entry) {
  const int64_t entry = global_thread();
  if (entry >= entries || per_entry[entry] == 0) return;
  const int64_t opposite = graph.opposite(entry);
  if (kBack && opposite > entry) per_entry[opposite] = per_entry[entry];
  if (!kBack && opposite < entry) per_entry[opposite] += per_entry[entry];
}

void join_entries(Context& context, const RankedGraph& graph, Wide triangles, uint32_t* per_entry) {
  constexpr int64_t kEntriesPerRareTriangle = 16;
  const auto run = [&](auto kernel) {
    launch(context, kernel, grid_for(graph.entries()), graph.view(), graph.entries(), per_entry);
  };
  if (triangles.low > static_cast<uint64_t>(graph.entries() / kEntriesPerRareTriangle))
    return run(add_opposite_entries);
  run(pass_to_opposites<false>);
  run(pass_to_opposites<true>);
}

}  // namespace
}  // namespace weft::cuda

namespace weft {

Wide count_triangles(cuda::Context& context, const CountTriangles& task) {
  using namespace cuda;
  const RankedGraph& graph = task.graph;
  uint32_t* per_entry = task.per_entry.data();
  context.zero_bytes(per_entry, task.per_entry.bytes());
  const Totals<1> totals(context);
  for (RootSlices slices(context, graph.triangles, graph.triangles.size(), 1, task.on_progress);
       !slices.done();) {
    const int64_t work = slices.work();
    if (work <= kLightWork) {
      const auto slice = slices.take(0);
      launch(context, per_entry ? count_from_light_middles<true> : count_from_light_middles<false>,
             warp_for_each(slice.count), graph.view(), slice, per_entry, totals.data());
      continue;
    }
    const auto slice = slices.take(work <= kBlockWork ? kLightWork : work / 4);
    const Launch plan{slice.roots, static_cast<int32_t>(divide_up(work, kBlockWork)),
                      NeighbourIndex::cells_for(graph.vertices),
                      per_entry ? std::min(graph.clique_width(0), kMostCounters) : 0};
    const Grid grid{slice.count * plan.parts, 256,
                    plan.cells * sizeof(uint2) + plan.counters * sizeof(uint32_t)};
    launch(context, per_entry ? count_from_middles<true> : count_from_middles<false>, grid, graph.view(),
           plan, per_entry, totals.data());
  }
  const Wide triangles = totals.take()[0];
  if (per_entry) join_entries(context, graph, triangles, per_entry);
  return triangles;
}

}  // namespace weft
