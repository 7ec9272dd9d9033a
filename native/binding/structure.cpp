// electron/common/backend/structure-ops.ts and electron/analyses/graph/structure-views.ts describe these.
#include "binding/host_csr.h"
#include "binding/pair_list.h"
#include "binding/progress.h"
#include "core/communities/tally.h"
#include "core/ops/communities.h"
#include "core/ops/measure_vertices.h"
#include "core/ops/rewire.h"
#include "core/scale/team_graph.h"
#include "core/views/links.h"
#include "core/views/triads.h"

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

const Export export_numbering("numberGroups", [](Call& call) {
  return call.wrap(communities::number_groups(call.host().pool(), call.chunk<int32_t>("groups")));
});

const Export export_tally("tallyGroups", [](Call& call) {
  const Csr& graph = call.csr("graph");
  require(graph.rows == graph.columns, "A graph's edges must join vertices of one set");
  const int32_t tied = call.index("tied", 0, 256);
  const std::span<double> volumes = call.chunk<double>("volumes");
  const std::span<int32_t> leaders = call.chunk<int32_t>("leaders");
  std::ranges::fill(leaders, -1);
  communities::tally_groups(
      call.host().pool(), graph,
      {sized_chunk<int32_t>(call, "groups", graph.rows),
       sized_chunk<double>(call, "innerEnds", std::ssize(volumes)),
       sized_chunk<double>(call, "innerWeights", std::ssize(volumes)), volumes, call.index("leadersEach"),
       leaders, tied, sized_chunk<double>(call, "tieEdges", tied * tied),
       sized_chunk<double>(call, "tieWeights", tied * tied)});
  return call.undefined();
});

const Export export_rewire("rewireEdges", [](Call& call) {
  const int32_t vertices = call.index("vertices");
  const auto from = call.array_at<const int32_t>("from", kHost);
  const PairList rows{vertices, vertices, from, call.array_at<const int32_t>("to", kHost, from.size()), {}};
  const auto labels = call.has("labels") ? call.array_at<const int32_t>("labels", kHost, from.size())
                                         : Array<const int32_t>();
  const std::span<const int32_t> layers = call.chunk<int32_t>("layers");
  const LayeredEdges edges =
      distinct_edges(call.context().pool(), rows, call.flag("directed"), labels, layers);
  const Rewire task{edges, static_cast<uint64_t>(call.integer("seed", 0, kMaxCount)), call.index("first"),
                    call.index("most", 1), read_progress(call)};
  const Array<int32_t> new_labels = host_array<int32_t>(labels ? edges.from.size() : 0);
  for (int64_t layer = 0; labels && layer <= std::ssize(layers); ++layer) {
    std::fill(new_labels.data() + edges.layer_starts[layer],
              new_labels.data() + edges.layer_starts[layer + 1],
              layer < std::ssize(layers) ? layers[layer] : -1);
  }
  Napi::Array list = Napi::Array::New(call.env());
  for (const LayeredEdges& graph : call.on_device([&](auto& context) { return rewire(context, task); })) {
    Napi::Object item = Napi::Object::New(call.env());
    item["from"] = wrap_array(call.env(), kHost, graph.from);
    item["to"] = wrap_array(call.env(), kHost, graph.to);
    if (labels) item["labels"] = wrap_array(call.env(), kHost, new_labels);
    list[list.Length()] = item;
  }
  return list;
});

const Export export_triads("sumTriads", [](Call& call) {
  const TriadSums sums = sum_triads(call.host().pool(), read_ends(call), read_progress(call));
  const auto give = [&](const char* name, const auto& part) {
    std::ranges::copy(part, sized_chunk<uint64_t>(call, name, std::ssize(part)).data());
  };
  give("pairs", sums.pairs);
  give("wedges", sums.wedges);
  give("triangles", sums.triangles);
  return call.undefined();
});

const Export export_part("partOfEdges", [](Call& call) {
  return wrap_csr(call.env(), part_of_edges(call.host().pool(), call.csr("graph"), call.number("share"),
                                            call.integer("seed", 0, kMaxCount), call.flag("heldOut")));
});

const Export export_values("withColumnValues", [](Call& call) {
  return wrap_csr(call.env(),
                  with_column_values(call.host().pool(), call.csr("matrix"), call.chunk<float>("values")));
});

#ifdef WEFT_WITH_CUDA
const Export export_measure("measureVertices", [](Call& call) {
  const RankedGraph& graph = *call.resource<scale::TeamGraph>("graph");
  if (!graph.codes) Call::refuse("graph", "must have been ranked by a GPU");
  auto& context = static_cast<cuda::Context&>(call.context());
  if (call.has("triangles")) {
    sum_triangles(context, graph, call.array<const uint32_t>("triangles", graph.entries()).data(),
                  call.chunk<double>("result"));
    return Napi::Boolean::New(call.env(), true);
  }
  const auto measure = call.choice<Measure>("measure", kMeasureNames);
  return Napi::Boolean::New(call.env(),
                            measure_vertices(context, graph, measure, call.chunk<int32_t>("result")));
});
#endif

}  // namespace
}  // namespace weft::binding
