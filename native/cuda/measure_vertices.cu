// Components by union-find, cores by peeling, and triangles by summing rows, all on the ranked graph.
#include <cooperative_groups.h>

#include "core/atomic.h"
#include "core/ops/measure_vertices.h"
#include "cuda/launch.cuh"

namespace weft::cuda {
namespace {

// Lone vertices are not in the ranked graph, and keep what the result began with.
template <class T, class ValueOf>
__global__ void scatter(const int32_t* codes, int32_t vertices, int64_t size, ValueOf value_of, T* result) {
  const int64_t v = global_thread();
  if (v < vertices && codes[v] < size) result[codes[v]] = value_of(static_cast<int32_t>(v));
}

template <class T, class ValueOf>
void deliver(Context& context, const RankedGraph& graph, ValueOf value_of, const Array<T>& start,
             std::span<T> result) {
  launch(context, scatter<T, ValueOf>, grid_for(graph.vertices), graph.codes.data(), graph.vertices,
         start.size(), value_of, start.data());
  context.download_bytes(result.data(), start.data(), start.bytes());
}

template <class T>
struct ValueIn {
  const T* values;
  __device__ T operator()(int32_t v) const { return values[v]; }
};

struct Degree {
  RankedView graph;
  __device__ int32_t operator()(int32_t v) const { return graph.degree(v); }
};

// The higher root wins, so a parent is never below its child.
struct Forest {
  int32_t* parents;
  // For a root, how far the lowest code of its tree is below INT32_MAX.
  int32_t* lowest;

  __device__ int32_t root_of(int32_t v) const {
    for (int32_t parent = load_shared(parents + v); parent != v; parent = load_shared(parents + v)) {
      const int32_t above = load_shared(parents + parent);
      if (above != parent) store_shared(parents + v, above);
      v = above;
    }
    return v;
  }
  __device__ int32_t operator()(int32_t v) const { return INT32_MAX - lowest[root_of(v)]; }
};

__global__ void plant(RankedView graph, Forest forest) {
  const int64_t v = global_thread();
  if (v < graph.vertices)
    forest.parents[v] = max(static_cast<int32_t>(v), graph.indices[graph.offsets[v + 1] - 1]);
}

__global__ void unite(RankedView graph, Forest forest) {
  constexpr int kLanes = 8;
  const int64_t v = global_thread() / kLanes;
  if (v >= graph.vertices) return;
  auto own = static_cast<int32_t>(v);
  for (int64_t entry = graph.higher[v] + threadIdx.x % kLanes; entry < graph.offsets[v + 1];
       entry += kLanes) {
    // A stale parent is still in the same tree, so the cache may answer.
    for (int32_t other = forest.parents[graph.indices[entry]]; other != own;) {
      own = forest.root_of(own);
      other = forest.root_of(other);
      const int32_t low = min(own, other), high = max(own, other);
      if (low == high || swap_if(forest.parents + low, low, high) == low) own = other = high;
    }
  }
}

__global__ void find_lowest(const int32_t* codes, int32_t vertices, Forest forest) {
  const int64_t v = global_thread();
  if (v >= vertices) return;
  int32_t* lowest = forest.lowest + forest.root_of(static_cast<int32_t>(v));
  if (load_shared(lowest) < INT32_MAX - codes[v]) raise_shared(lowest, INT32_MAX - codes[v]);
}

__global__ void count_up(int32_t* numbers, int64_t count) {
  if (global_thread() < count) numbers[global_thread()] = static_cast<int32_t>(global_thread());
}

void find_components(Context& context, const RankedGraph& graph, std::span<int32_t> result) {
  const Array<int32_t> parents = context.allocate<int32_t>(graph.vertices),
                       lowest = context.zeros<int32_t>(graph.vertices);
  const Array<int32_t> selves = context.allocate<int32_t>(std::ssize(result));
  const Forest forest{parents.data(), lowest.data()};
  launch(context, plant, grid_for(graph.vertices), graph.view(), forest);
  launch(context, unite, grid_for(8 * int64_t{graph.vertices}), graph.view(), forest);
  launch(context, find_lowest, grid_for(graph.vertices), graph.codes.data(), graph.vertices, forest);
  launch(context, count_up, grid_for(selves.size()), selves.data(), selves.size());
  deliver(context, graph, forest, selves, result);
}

constexpr int kPeelers = 1024, kLongRow = 512;

struct Queued {
  int32_t short_rows, long_rows;
  // How far the least degree above the core is below INT32_MAX.
  int32_t next_core;
};

// Every vertex joins the queue once: from its start if a warp can take its row, and else from its end. Its
// degree then stays at its core number.
struct Peeling {
  RankedView graph;
  int32_t *degrees, *queue;
  Queued* queued;

  __device__ void push(int32_t v) const {
    if (graph.degree(v) < kLongRow)
      queue[atomicAdd(&queued->short_rows, 1)] = v;
    else
      queue[graph.vertices - 1 - atomicAdd(&queued->long_rows, 1)] = v;
  }

  __device__ void remove(int32_t v, int32_t core, int first, int step) const {
    for (int64_t entry = graph.offsets[v] + first; entry < graph.offsets[v + 1]; entry += step) {
      const int32_t other = graph.indices[entry];
      if (load_shared(degrees + other) <= core) continue;
      const int32_t before = atomicSub(degrees + other, 1);
      if (before == core + 1) push(other);
      if (before <= core) atomicAdd(degrees + other, 1);
    }
  }
};

// A peel has thousands of short rounds, so one launch makes them all.
__global__ void __launch_bounds__(kPeelers) peel(Peeling peeling, int64_t most_rounds) {
  const auto grid = cooperative_groups::this_grid();
  const int32_t vertices = peeling.graph.vertices;
  const int64_t threads = grid.size();
  const auto look = [&] {
    grid.sync();
    const Queued now{load_shared(&peeling.queued->short_rows), load_shared(&peeling.queued->long_rows),
                     load_shared(&peeling.queued->next_core)};
    grid.sync();
    --most_rounds;
    return now;
  };
  for (int64_t v = global_thread(); v < vertices; v += threads) peeling.degrees[v] = peeling.graph.degree(v);
  Queued done{};
  for (int32_t core = 1; done.short_rows + done.long_rows < vertices && most_rounds > 0;) {
    if (global_thread() == 0) peeling.queued->next_core = 0;
    grid.sync();
    int32_t next = INT32_MAX;
    for (int64_t v = global_thread(); v < vertices; v += threads) {
      const int32_t degree = __ldcg(peeling.degrees + v);
      if (degree == core) peeling.push(static_cast<int32_t>(v));
      if (degree > core) next = min(next, degree);
    }
    if (INT32_MAX - next > load_shared(&peeling.queued->next_core))
      raise_shared(&peeling.queued->next_core, INT32_MAX - next);
    Queued now = look();
    const auto has_more = [&] { return now.short_rows > done.short_rows || now.long_rows > done.long_rows; };
    const int32_t next_core = has_more() ? core + 1 : INT32_MAX - now.next_core;
    for (; has_more() && most_rounds > 0; now = look()) {
      for (int64_t at = done.long_rows + blockIdx.x; at < now.long_rows; at += gridDim.x)
        peeling.remove(load_shared(peeling.queue + vertices - 1 - at), core, threadIdx.x, kPeelers);
      for (int64_t at = done.short_rows + global_thread() / kWarp; at < now.short_rows; at += threads / kWarp)
        peeling.remove(load_shared(peeling.queue + at), core, lane_id(), kWarp);
      done = now;
    }
    core = next_core;
  }
}

bool find_cores(Context& context, const RankedGraph& graph, std::span<int32_t> result) {
  const Array<int32_t> degrees = context.allocate<int32_t>(graph.vertices),
                       queue = context.allocate<int32_t>(graph.vertices);
  const Array<Queued> queued = context.zeros<Queued>(1);
  Peeling peeling{graph.view(), degrees.data(), queue.data(), queued.data()};
  // About as many as take the time that the host needs for the whole peel.
  int64_t most_rounds = 2000 + graph.entries() / 2000;
  void* arguments[] = {&peeling, &most_rounds};
  check(cudaLaunchCooperativeKernel(peel, context.card().multiprocessors, kPeelers, arguments, 0,
                                    context.stream()));
  const Queued done = context.download(queued)[0];
  if (done.short_rows + done.long_rows < graph.vertices) return false;
  deliver(context, graph, ValueIn<int32_t>{degrees.data()}, context.zeros<int32_t>(std::ssize(result)),
          result);
  return true;
}

__global__ void halve_rows(RankedView graph, const uint32_t* per_entry, double* halves) {
  const int64_t v = graph.vertices - 1 - global_thread() / kWarp;
  if (v < 0) return;
  uint64_t sum = 0;
#pragma unroll 8
  for (int64_t entry = graph.offsets[v] + lane_id(); entry < graph.offsets[v + 1]; entry += kWarp)
    sum += per_entry[entry];
  sum = warp_sum(sum);
  if (lane_id() == 0) halves[v] = static_cast<double>(sum / 2);
}

}  // namespace
}  // namespace weft::cuda

namespace weft {

bool measure_vertices(cuda::Context& context, const RankedGraph& graph, Measure measure,
                      std::span<int32_t> result) {
  using namespace cuda;
  if (measure == Measure::core) return find_cores(context, graph, result);
  if (measure == Measure::component)
    find_components(context, graph, result);
  else
    deliver(context, graph, Degree{graph.view()}, context.zeros<int32_t>(std::ssize(result)), result);
  return true;
}

void sum_triangles(cuda::Context& context, const RankedGraph& graph, const uint32_t* per_entry,
                   std::span<double> result) {
  using namespace cuda;
  const Array<double> halves = context.allocate<double>(graph.vertices);
  launch(context, halve_rows, grid_for(int64_t{graph.vertices} * kWarp), graph.view(), per_entry,
         halves.data());
  deliver(context, graph, ValueIn<double>{halves.data()}, context.zeros<double>(std::ssize(result)), result);
}

}  // namespace weft
