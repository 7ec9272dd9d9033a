// electron/common/backend/structure-ops.ts and electron/analyses/graph/structure-views.ts describe these.
#include "binding/host_csr.h"
#include "binding/progress.h"
#include "core/communities/tally.h"
#include "core/ops/communities.h"

namespace weft::binding {
namespace {

Csr read_graph(const Call& call) {
  Csr graph = read_host_csr(call.nested("graph"));
  if (graph.rows != graph.columns) Call::refuse("graph", "must be square");
  return graph;
}

template <class T>
std::span<T> sized_chunk(const Call& call, const char* name, int64_t size) {
  const std::span<T> chunk = call.chunk<T>(name);
  if (std::ssize(chunk) != size) Call::refuse(name, "must have " + std::to_string(size) + " elements");
  return chunk;
}

const Export export_communities("findCommunities", [](Call& call) {
  const Csr graph = read_graph(call);
  const FindCommunities task{graph, call.number("resolution"), call.index("iterations", 1),
                             static_cast<uint32_t>(call.integer("seed", 0, UINT32_MAX)), read_progress(call)};
  if (task.resolution < 0) Call::refuse("resolution", "must not be negative");
  const Array<int32_t> found = call.on_device([&](auto& context) { return find_communities(context, task); });
  std::copy(found.begin(), found.end(), sized_chunk<int32_t>(call, "result", graph.rows).data());
  return call.undefined();
});

const Export export_tally("tallyGroups", [](Call& call) {
  const Csr& graph = call.csr("graph");
  require(graph.rows == graph.columns, "A graph's edges must join vertices of one set");
  const int32_t tied = call.index("tied", 0, 256);
  communities::tally_groups(
      call.host().pool(), graph,
      {sized_chunk<int32_t>(call, "groups", graph.rows), sized_chunk<int32_t>(call, "innerEdges", graph.rows),
       sized_chunk<double>(call, "innerWeights", graph.rows),
       sized_chunk<double>(call, "weights", graph.rows), tied,
       sized_chunk<double>(call, "tieEdges", tied * tied),
       sized_chunk<double>(call, "tieWeights", tied * tied)});
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding
