// Every step is a radix sort of pairs of numbers, so only the dataset's two columns cross the bus. Each edge
// is sorted once and not as two entries: in order of their lower ends the edges are the rows' higher
// neighbours, and a stable sort of that by the higher ends gives the lower neighbours.
#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "core/counting/root_work.h"
#include "core/ops/rank_edges.h"
#include "cuda/launch.cuh"

namespace weft::cuda {
namespace {

using Pair = uint64_t;
// The bit at which each number of a pair begins.
enum Half { kSecond = 0, kFirst = 32 };

__device__ Pair pair_of(uint32_t first, uint32_t second) { return Pair{first} << kFirst | second; }
__device__ Pair edge_of(uint32_t a, uint32_t b) { return pair_of(min(a, b), max(a, b)); }
__device__ int32_t first_of(Pair pair) { return static_cast<int32_t>(pair >> kFirst); }
__device__ int32_t second_of(Pair pair) { return static_cast<int32_t>(pair); }

// Stable, by one number of each pair, which is below `bound`.
void sort_by(Context& context, Array<Pair>& pairs, Half half, int32_t bound) {
  context.throw_if_cancelled();
  if (pairs.size() < 2) return;
  const Array<Pair> spare = context.allocate<Pair>(pairs.size());
  cub::DoubleBuffer<Pair> keys(pairs.data(), spare.data());
  const int bits = std::bit_width(static_cast<uint32_t>(std::max(bound - 1, 1)));
  run_cub(context, [&](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, pairs.size(), half, half + bits,
                                          context.stream());
  });
  if (keys.selector == 1) pairs = spare;
}

void sort_edges(Context& context, Array<Pair>& edges, int32_t vertices) {
  sort_by(context, edges, kSecond, vertices);
  sort_by(context, edges, kFirst, vertices);
}

__global__ void find_starts(const Pair* sorted, int64_t count, int32_t last, int64_t* starts) {
  const int64_t number = global_thread();
  if (number > last) return;
  int64_t low = 0, high = count;
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (first_of(sorted[middle]) < number)
      low = middle + 1;
    else
      high = middle;
  }
  starts[number] = low;
}

// For each number from 0 to `last`, how many of the sorted pairs begin with a smaller one.
Array<int64_t> starts_of(Context& context, const Array<Pair>& sorted, int32_t last) {
  const Array<int64_t> starts = context.allocate<int64_t>(int64_t{last} + 1);
  launch(context, find_starts, grid_for(starts.size()), sorted.data(), sorted.size(), last, starts.data());
  return starts;
}

// Self-loops become the pair (0, 0). One more is added, so that there is always one to drop.
__global__ void pair_ends(const int32_t* from, const int32_t* to, int64_t count, uint32_t vertices,
                          Pair* edges, int32_t* has_unknown) {
  const int64_t at = global_thread();
  if (at == count) edges[at] = 0;
  if (at >= count) return;
  const uint32_t a = from[at], b = to[at];
  if (max(a, b) >= vertices) *has_unknown = 1;
  edges[at] = a == b ? 0 : edge_of(a, b);
}

Array<Pair> upload_edges(Context& context, const PairList& given) {
  const Array<const int32_t> from = context.share(given.from), to = context.share(given.to);
  const Array<Pair> edges = context.allocate<Pair>(from.size() + 1);
  const Array<int32_t> has_unknown = context.zeros<int32_t>(1);
  launch(context, pair_ends, grid_for(edges.size()), from.data(), to.data(), from.size(),
         static_cast<uint32_t>(given.rows), edges.data(), has_unknown.data());
  require(context.download(has_unknown)[0] == 0, "The dataset refers to an id that it does not list");
  return edges;
}

void merge_repeats(Context& context, Array<Pair>& edges, int32_t vertices) {
  sort_edges(context, edges, vertices);
  const Array<Pair> distinct = context.allocate<Pair>(edges.size());
  const Array<int64_t> count = context.allocate<int64_t>(1);
  run_cub(context, [&](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, edges.data(), distinct.data(), count.data(),
                                     edges.size(), context.stream());
  });
  edges = distinct.slice(1, context.download(count)[0] - 1);
}

__global__ void count_degrees(const Pair* edges, int64_t count, uint32_t* degrees) {
  const int64_t at = global_thread();
  if (at >= count) return;
  atomicAdd(degrees + first_of(edges[at]), 1);
  atomicAdd(degrees + second_of(edges[at]), 1);
}

__global__ void pair_with_vertices(const uint32_t* degrees, int32_t vertices, Pair* pairs) {
  const int64_t v = global_thread();
  if (v < vertices) pairs[v] = pair_of(degrees[v], v);
}

// Pairs of degree and vertex, in ascending order, for the vertices that have an edge.
Array<Pair> degree_order(Context& context, const Array<Pair>& edges, int32_t vertices) {
  const Array<uint32_t> degrees = context.zeros<uint32_t>(vertices);
  Array<Pair> order = context.allocate<Pair>(vertices);
  launch(context, count_degrees, grid_for(edges.size()), edges.data(), edges.size(), degrees.data());
  launch(context, pair_with_vertices, grid_for(vertices), degrees.data(), vertices, order.data());
  sort_by(context, order, kFirst, vertices);
  const int64_t lone = context.download(starts_of(context, order, 1))[1];
  return order.slice(lone, vertices - lone);
}

__global__ void give_ranks(const Pair* order, int64_t count, int32_t* ranks, int32_t* codes,
                           int64_t* degrees) {
  const int64_t at = global_thread();
  if (at >= count) return;
  ranks[second_of(order[at])] = static_cast<int32_t>(at);
  codes[at] = second_of(order[at]);
  degrees[at] = first_of(order[at]);
}

__global__ void rank_ends(const Pair* edges, int64_t count, const int32_t* ranks, Pair* ranked) {
  const int64_t at = global_thread();
  if (at < count) ranked[at] = edge_of(ranks[first_of(edges[at])], ranks[second_of(edges[at])]);
}

// Gives the edges their ends' ranks, and the graph its codes and the offsets of its rows.
void renumber(Context& context, Array<Pair>& edges, int32_t vertices, RankedGraph& graph) {
  const Array<Pair> order = degree_order(context, edges, vertices);
  const Array<int32_t> ranks = context.allocate<int32_t>(vertices),
                       codes = context.allocate<int32_t>(order.size());
  const Array<int64_t> offsets = context.zeros<int64_t>(order.size() + 1);
  launch(context, give_ranks, grid_for(order.size()), order.data(), order.size(), ranks.data(), codes.data(),
         offsets.data());
  run_cub(context, [&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, offsets.data(), offsets.size(), context.stream());
  });
  const Array<Pair> ranked = context.allocate<Pair>(edges.size());
  launch(context, rank_ends, grid_for(edges.size()), edges.data(), edges.size(), ranks.data(), ranked.data());
  edges = ranked;
  graph.codes = codes;
  graph.offsets = offsets;
}

struct Rows {
  const int64_t* offsets;
  // The higher neighbours of all the rows before each.
  const int64_t* before;
  int32_t* indices;

  __device__ int32_t higher_count(int64_t v) const { return static_cast<int32_t>(before[v + 1] - before[v]); }
  __device__ int64_t higher(int64_t v) const { return offsets[v + 1] - higher_count(v); }
};

__global__ void find_higher(Rows rows, int32_t vertices, int64_t* higher) {
  const int64_t v = global_thread();
  if (v < vertices) higher[v] = rows.higher(v);
}

__global__ void fill_higher(Rows rows, const Pair* edges, int64_t count) {
  const int64_t at = global_thread();
  if (at >= count) return;
  const int32_t low = first_of(edges[at]);
  rows.indices[rows.higher(low) + at - rows.before[low]] = second_of(edges[at]);
}

__global__ void fill_lower(Rows rows, const Pair* edges, int64_t count, int32_t* mirror) {
  const int64_t at = global_thread();
  if (at >= count) return;
  const int32_t low = first_of(edges[at]), high = second_of(edges[at]);
  const int64_t down = at + rows.before[high], first_up = rows.higher(low);
  const int64_t up = first_up + position_in(rows.indices + first_up, rows.higher_count(low), high);
  rows.indices[down] = low;
  mirror[down] = static_cast<int32_t>(up - rows.offsets[low]);
  mirror[up] = static_cast<int32_t>(down - rows.offsets[high]);
}

void fill_rows(Context& context, Array<Pair> edges, RankedGraph& ranked) {
  sort_edges(context, edges, ranked.vertices);
  const Array<int64_t> before = starts_of(context, edges, ranked.vertices);
  const Array<int64_t> higher = context.allocate<int64_t>(ranked.vertices);
  const Array<int32_t> indices = context.allocate<int32_t>(2 * edges.size());
  const Rows rows{ranked.offsets.data(), before.data(), indices.data()};
  launch(context, find_higher, grid_for(ranked.vertices), rows, ranked.vertices, higher.data());
  launch(context, fill_higher, grid_for(edges.size()), rows, edges.data(), edges.size());
  sort_by(context, edges, kSecond, ranked.vertices);
  const Array<int32_t> mirror = context.allocate<int32_t>(indices.size());
  launch(context, fill_lower, grid_for(edges.size()), rows, edges.data(), edges.size(), mirror.data());
  ranked.higher = higher;
  ranked.indices = indices;
  ranked.mirror = mirror;
}

struct GradedRoots {
  Pair* of_schedule[std::size(kSchedules)];
};

// A warp takes a row, the longest first.
__global__ void grade_roots(RankedView graph, GradedRoots graded) {
  const int64_t from_top = global_thread() / kWarp;
  if (from_top >= graph.vertices) return;
  const auto root = static_cast<int32_t>(graph.vertices - 1 - from_top);
  RootWork work;
#pragma unroll 4
  for (int64_t entry = graph.offsets[root] + lane_id(); entry < graph.offsets[root + 1]; entry += kWarp)
    work.add_entry(graph, root, entry);
  work = {warp_sum(work.wedges_down), warp_sum(work.wedges_over), warp_sum(work.words_up)};
  if (lane_id() != 0) return;
  work.finish(graph, root, [&](int at, int64_t amount) {
    graded.of_schedule[at][root] = pair_of(grade_of(amount), root);
  });
}

__global__ void take_seconds(const Pair* pairs, int64_t count, int32_t* seconds) {
  const int64_t at = global_thread();
  if (at < count) seconds[at] = second_of(pairs[at]);
}

Schedule schedule_roots(Context& context, Array<Pair> graded) {
  sort_by(context, graded, kFirst, kGrades);
  const Array<int64_t> starts = context.download(starts_of(context, graded, kIdleGrade));
  const Array<int32_t> roots = context.allocate<int32_t>(starts[kIdleGrade]);
  launch(context, take_seconds, grid_for(roots.size()), graded.data(), roots.size(), roots.data());
  return graded_schedule(context.pool(), roots, starts);
}

void plan_work(Context& context, RankedGraph& ranked) {
  Array<Pair> graded[std::size(kSchedules)];
  GradedRoots pointers;
  for (size_t at = 0; at < std::size(kSchedules); ++at) {
    graded[at] = context.allocate<Pair>(ranked.vertices);
    pointers.of_schedule[at] = graded[at].data();
  }
  launch(context, grade_roots, grid_for(int64_t{ranked.vertices} * kWarp), ranked.view(), pointers);
  for (size_t at = 0; at < std::size(kSchedules); ++at)
    ranked.*kSchedules[at] = schedule_roots(context, std::move(graded[at]));
}

}  // namespace
}  // namespace weft::cuda

namespace weft {

RankedGraph rank_edges(cuda::Context& context, const PairList& given, const OnProgress& on_progress) {
  using namespace cuda;
  Array<Pair> edges = upload_edges(context, given);
  on_progress(1.0 / 3);
  merge_repeats(context, edges, given.rows);
  on_progress(2.0 / 3);
  RankedGraph ranked;
  ranked.place = context.place();
  renumber(context, edges, given.rows, ranked);
  ranked.vertices = static_cast<int32_t>(ranked.offsets.size() - 1);
  fill_rows(context, std::move(edges), ranked);
  ranked.host_offsets = context.download(ranked.offsets);
  plan_work(context, ranked);
  return ranked;
}

}  // namespace weft
