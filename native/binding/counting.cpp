// Counting without listing: electron/common/backend/counting-ops.ts describes these operations.
#include "binding/call.h"
#include "binding/progress.h"
#include "core/counting/wedge_index.h"
#include "core/scale/team_counting.h"

namespace weft::binding {
namespace {

Csr read_host_graph(const Call& call) {
  const Call graph = call.nested("graph");
  Csr matrix = host_csr(graph.index("columns"), graph.array_at<const int64_t>("offsets", kHost),
                        graph.array_at<const int32_t>("indices", kHost), {});
  require(matrix.rows == matrix.columns, "A graph's edges must join vertices of one set");
  check_csr(call.context().pool(), matrix);
  return matrix;
}

const scale::TeamGraph& read_graph(const Call& call) { return *call.resource<scale::TeamGraph>("graph"); }

// Calls `body` with the call's graph on all the devices, and with its triangles if it reads them.
template <class Body>
auto on_team(const Call& call, Body&& body) {
  scale::Team team(call.context());
  scale::TeamArrays arrays(team);
  const auto is_pinned = [&](const char* name) {
    return call.has(name) && call.resource<Buffer>(name)->pinned;
  };
  if (call.has("triangles")) arrays.add(call.resource<Buffer>("triangles"));
  return body(
      scale::TeamJob{team, read_graph(call), arrays, is_pinned("triangles") || is_pinned("perEntry")});
}

Napi::Value wrap_wide(const Call& call, const Wide& value) {
  const uint64_t words[] = {value.low, value.high};
  return Napi::BigInt::New(call.env(), 0, 2, words);
}

template <class Sums>
Napi::Value wrap_sums(const Call& call, const Sums& totals) {
  Napi::Object result = Napi::Object::New(call.env());
  for (size_t at = 0; at < totals.sums.size(); ++at)
    result[std::string(Sums::kNames[at])] = wrap_wide(call, totals.sums[at]);
  return result;
}

Napi::Value wrap_leaves(const Call& call, const CliqueLeaves& leaves) {
  Napi::Array list = Napi::Array::New(call.env());
  for (const auto& [kind, count] : leaves) {
    Napi::Object item = Napi::Object::New(call.env());
    item["held"] = call.number_value(kind.first);
    item["pivots"] = call.number_value(kind.second);
    item["count"] = wrap_wide(call, count);
    list[list.Length()] = item;
  }
  return list;
}

Napi::Value wrap_graph(const Call& call, const std::shared_ptr<scale::TeamGraph>& graph) {
  Napi::Object result = wrap_resource(call.env(), graph);
  result["entries"] = static_cast<double>(graph->entries());
  result["remote"] = graph->remote;
  result["measurable"] = static_cast<bool>(graph->codes);
  Napi::Array degrees = Napi::Array::New(call.env());
  for (int32_t first = 0, next = 0; first < graph->vertices; first = next) {
    const int64_t degree = graph->host_offsets[first + 1] - graph->host_offsets[first];
    next = graph->first_of_degree(degree + 1);
    Napi::Object item = Napi::Object::New(call.env());
    item["degree"] = static_cast<double>(degree);
    item["vertices"] = call.number_value(next - first);
    degrees[degrees.Length()] = item;
  }
  result["degrees"] = degrees;
  return result;
}

const Export rank("rankGraph", [](Call& call) {
  scale::Team team(call.context());
  return wrap_graph(call, std::make_shared<scale::TeamGraph>(
                              team, rank_graph(call.context().pool(), read_host_graph(call))));
});

const Export rank_on_device("rankEdges", [](Call& call) {
  const int32_t vertices = call.index("vertices");
  const auto from = call.array_at<const int32_t>("from", kHost);
  const PairList edges{vertices, vertices, from, call.array_at<const int32_t>("to", kHost, from.size()), {}};
  scale::Team team(call.context());
  const auto graph = scale::TeamGraph::from_edges(team, edges, read_progress(call));
  return graph ? wrap_graph(call, graph) : call.undefined();
});

// The host's part of ranking a graph for a backend outside the addon.
const Export wedges("indexWedges", [](Call& call) {
  const RankedGraph graph = rank_graph(call.host().pool(), read_host_graph(call));
  const WedgeIndex index = index_wedges(call.host().pool(), graph);
  Napi::Object result = Napi::Object::New(call.env());
  result["rows"] = call.wrap(index.rows);
  result["indices"] = call.wrap(graph.indices);
  result["below"] = call.wrap(index.below);
  result["above"] = call.wrap(index.above);
  result["wedges"] = call.wrap(index.wedges);
  return result;
});

const Export triangles("countTriangles", [](Call& call) {
  const RankedGraph& graph = read_graph(call);
  const CountTriangles task{graph, call.optional_array<uint32_t>("perEntry", graph.entries()),
                            read_progress(call)};
  return wrap_wide(call, on_team(call, [&](const auto& job) { return scale::count_triangles(job, task); }));
});

const Export cliques("tallyCliques", [](Call& call) {
  const int32_t least = call.index("least", 3);
  const Napi::Function listener = read_listener(call);
  const TallyCliques task{read_graph(call), least, call.index("most", std::max(least, 4)),
                          [&](double fraction, const CliqueLeaves& found) {
                            const Napi::HandleScope scope(call.env());
                            listener({call.number_value(fraction), wrap_leaves(call, found)});
                          }};
  return wrap_leaves(call, on_team(call, [&](const auto& job) { return scale::tally_cliques(job, task); }));
});

const Export local("sumLocal", [](Call& call) {
  const RankedGraph& graph = read_graph(call);
  const SumLocal task{graph, call.array<const uint32_t>("triangles", graph.entries())};
  return wrap_sums(call, on_team(call, [&](const auto& job) { return scale::sum_local(job, task); }));
});

const Export cycles("sumCycles", [](Call& call) {
  const RankedGraph& graph = read_graph(call);
  const SumCycles task{graph, call.optional_array<const uint32_t>("triangles", graph.entries()),
                       call.flag("fiveCycles"), read_progress(call)};
  return wrap_sums(call, on_team(call, [&](const auto& job) { return scale::sum_cycles(job, task); }));
});

const Export cycles_at_vertices("countCyclesAtVertices", [](Call& call) {
  on_team(call, [&](const auto& job) {
    scale::count_cycles_at_vertices(job, call.chunk<uint64_t>("result"), read_progress(call));
  });
  return call.undefined();
});

const Export pairs("sumPairs", [](Call& call) {
  const RankedGraph& graph = read_graph(call);
  const SumPairs task{graph, call.array<const uint32_t>("triangles", graph.entries()),
                      call.flag("adjacentOnly"), read_progress(call)};
  return wrap_sums(call, on_team(call, [&](const auto& job) { return scale::sum_pairs(job, task); }));
});

}  // namespace
}  // namespace weft::binding
