#include "core/scale/team_graph.h"

#include <algorithm>

#include "core/ops/rank_edges.h"

namespace weft::scale {
namespace {

constexpr int64_t kWorkingBytes = int64_t{512} << 20;
// Launches are cut this many times shorter, so that they stay short while they wait for the bus.
constexpr int64_t kCliqueSlowdown = 8, kRowSlowdown = 64;

// A team of `sum_pairs` has a cell for every vertex and a bit for every entry, and no other sum needs more.
// electron/analyses/mining/memory.ts counts the same.
int64_t row_scratch_bytes(const RankedGraph& graph) {
  return 2 * (16 * int64_t{graph.vertices} + graph.entries() / 8);
}

// One root's bit matrix, the stack that its deepest search needs, and the table of leaves. The parts that
// take a share of what is spare leave a third of it.
int64_t pivot_search_bytes(int64_t width, int64_t most) {
  const int64_t levels = std::min(most, width) + 2;
  return 3 *
         ((width + 32 * levels) * (32 + width / 8) + 24 * std::min<int64_t>(levels + 4, 64) * (width + 1));
}

RankedGraph place_on(Context& context, RankedGraph graph) {
  const int64_t bytes = 8 * graph.entries() + 32 * int64_t{graph.vertices};
  graph.place = context.place();
  graph.remote = !fits_with_room(context, bytes) || bytes + row_scratch_bytes(graph) > context.spare_bytes();
  const auto move = [&](auto& array) { array = graph.remote ? context.pin(array) : context.share(array); };
  move(graph.offsets);
  move(graph.higher);
  move(graph.indices);
  move(graph.mirror);
  for (const auto schedule : kSchedules) {
    move((graph.*schedule).roots);
    if (graph.remote)
      (graph.*schedule).slowdown = schedule == &RankedGraph::cliques ? kCliqueSlowdown : kRowSlowdown;
  }
  return graph;
}

}  // namespace

bool fits_with_room(const Context& context, int64_t bytes) {
  return bytes + context.affordable(kWorkingBytes, 4) <= context.spare_bytes();
}

TeamGraph::TeamGraph(Team& team, const RankedGraph& ranked) : TeamGraph(team.size()) {
  team.run([&](int member, Context& context) { of(member) = place_on(context, ranked); });
  for (int member = 0; member < team.size(); ++member) {
    if (of(member).remote) host_ = ranked;
  }
}

std::shared_ptr<TeamGraph> TeamGraph::from_edges([[maybe_unused]] Team& team,
                                                 [[maybe_unused]] const PairList& edges,
                                                 [[maybe_unused]] const OnProgress& on_progress) {
#ifdef WEFT_WITH_CUDA
  // That is more than `place_on` asks for, so the graph would not have stayed in host memory either.
  for (int member = 0; member < team.size(); ++member) {
    if (team[member].place() == kHost || !fits_with_room(team[member], rank_edges_bytes(edges)))
      return nullptr;
  }
  const std::shared_ptr<TeamGraph> graph(new TeamGraph(team.size()));
  team.run([&](int member, Context& context) {
    graph->of(member) = rank_edges(static_cast<cuda::Context&>(context), edges, [&](double fraction) {
      team.throw_if_failed();
      if (member == 0) on_progress(fraction);
    });
  });
  return graph;
#else
  return nullptr;
#endif
}

CachedGraph TeamGraph::with_hot_lists(int member, Context& context, int32_t most) const {
  CachedGraph cached{of(member), {}};
  if (!cached.graph.remote) return cached;
  const RankedView host = host_.view();
  const int64_t rest = std::max(context.spare_bytes() / 4, pivot_search_bytes(clique_width(0), most));
  int64_t words = std::min<int64_t>((context.spare_bytes() - rest) / 4, UINT32_MAX) - 1;
  int32_t first = vertices;
  while (first > 0 && (words -= host.higher_count(first - 1) + 1) >= 0) --first;
  if (first == vertices) return cached;

  const Array<uint32_t> starts = host_array<uint32_t>(int64_t{vertices} - first + 1);
  for (int32_t v = first; v < vertices; ++v) starts[v - first + 1] = starts[v - first] + host.higher_count(v);
  const Array<int32_t> items = host_array<int32_t>(starts[vertices - first]);
  context.pool().for_ranges(vertices - first, 1024, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at) {
      const Neighbours list = host.above(static_cast<int32_t>(first + at));
      std::copy_n(list.items, list.count, items.data() + starts[at]);
    }
  });
  const Array<uint32_t> hot_starts = context.upload(starts.data(), starts.size());
  const Array<int32_t> hot_items = context.upload(items.data(), items.size());
  cached.graph.hot = {first, hot_starts.data(), hot_items.data()};
  cached.held = {hot_starts.memory(), hot_items.memory()};
  return cached;
}

CachedGraph TeamGraph::with_hot_arrays(int member, Context& context) const {
  CachedGraph cached{of(member), {}};
  if (!cached.graph.remote) return cached;
  int64_t room = (context.spare_bytes() - row_scratch_bytes(*this)) * 3 / 4;
  const auto bring = [&](auto array) {
    if ((room -= static_cast<int64_t>((host_.*array).bytes())) >= 0)
      cached.graph.*array = context.share(host_.*array);
  };
  bring(&RankedGraph::offsets);
  bring(&RankedGraph::higher);
  bring(&RankedGraph::indices);
  bring(&RankedGraph::mirror);
  return cached;
}

}  // namespace weft::scale
