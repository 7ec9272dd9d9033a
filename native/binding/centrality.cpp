// PageRank's step, the centralities and the shortest paths.
#include "binding/call.h"
#include "core/ops/path_sums.h"
#include "core/ops/power_step.h"
#include "core/paths/routes.h"
#include "core/views/weight_totals.h"

namespace weft::binding {
namespace {

constexpr int64_t kMostColumns = 256;

const Csr& read_graph(const Call& call, const char* name) {
  const Csr& graph = call.csr(name);
  if (graph.rows != graph.columns) Call::refuse(name, "must be square");
  return graph;
}

Napi::Array list_of(const Call& call, const Array<double>& values) {
  Napi::Array list = Napi::Array::New(call.env());
  for (const double value : values) list.Set(list.Length(), value);
  return list;
}

const Export export_power("powerStep", [](Call& call) {
  std::vector<const Csr*> matrices{&read_graph(call, "matrix")};
  if (call.has("second")) matrices.push_back(&read_graph(call, "second"));
  const int64_t rows = matrices[0]->rows, width = call.index("width", 1, kMostColumns), cells = rows * width;
  if (matrices.back()->rows != rows) Call::refuse("second", "must be as large as `matrix`");
  const PowerStep request{matrices,
                          width,
                          call.array<const double>("x", cells).data(),
                          call.array<double>("previous", cells).data(),
                          call.optional_array<const double>("scales", rows).data(),
                          call.optional_array<const double>("restart", cells).data(),
                          call.number("laziness"),
                          call.number("momentum")};
  const PowerSums sums = call.on_device([&](auto& context) { return power_step(context, request); });
  Napi::Object result = Napi::Object::New(call.env());
  result["growths"] = list_of(call, sums.growths);
  result["changes"] = list_of(call, sums.changes);
  return result;
});

std::span<const int32_t> read_sources(const Call& call, int32_t vertices) {
  const std::span<const int32_t> sources = call.chunk<int32_t>("sources");
  const Array<uint8_t> is_given = host_array<uint8_t>(vertices);
  for (const int32_t source : sources) {
    if (source < 0 || source >= vertices || std::exchange(is_given[source], uint8_t{1}))
      Call::refuse("sources", "must be distinct vertices");
  }
  return sources;
}

Csr on_host(Context& context, const Csr& graph) {
  if (context.place() == kHost) return graph;
  return host_csr(graph.columns, graph.host_offsets, context.download(graph.indices),
                  graph.values ? context.download(graph.values) : Array<float>());
}

const Export export_sums("sumPaths", [](Call& call) {
  const Csr &outgoing = read_graph(call, "outgoing"), &incoming = read_graph(call, "incoming");
  require(incoming.rows == outgoing.rows && incoming.entries() == outgoing.entries() &&
              bool{incoming.values} == bool{outgoing.values},
          "`incoming` must be the transpose of `outgoing`");
  const std::span<double> sums = call.chunk<double>("sums"), squares = call.chunk<double>("squares");
  require(std::ssize(sums) == outgoing.rows && squares.size() == sums.size(),
          "There must be a sum and a sum of squares for each vertex");
  const std::span<const int32_t> all = read_sources(call, outgoing.rows);
  const auto request = [&](const Csr& graph, std::span<const int32_t> sources) {
    const auto report = [&call, &all, earlier = std::ssize(all) - std::ssize(sources)](int64_t done) {
      const Napi::HandleScope scope(call.env());
      call.get("onProgress")
          .As<Napi::Function>()(
              {call.number_value(static_cast<double>(earlier + done) / static_cast<double>(all.size()))});
    };
    return paths::SumRequest{graph,
                             incoming,
                             call.flag("strengths"),
                             call.flag("dependencies"),
                             call.flag("isDeep"),
                             sources,
                             sums,
                             squares,
                             report};
  };
  if (all.empty()) return call.number_value(0);
  const std::vector<int32_t> left =
      call.on_device([&](auto& context) { return paths::sum_in_batches(context, request(outgoing, all)); });
  if (!left.empty())
    paths::sum_singly(call.context().pool(), request(on_host(call.context(), outgoing), left));
  return call.number_value(static_cast<double>(left.size()));
});

const Export export_routes("routesBetween", [](Call& call) {
  const Csr& graph = read_graph(call, "graph");
  ThreadPool& pool = call.host().pool();
  const paths::Routes routes = paths::routes_between(
      pool, {pool, graph, call.flag("strengths")}, call.index("from", 0, graph.rows - 1),
      call.index("to", 0, graph.rows - 1), call.index("most"), call.chunk<double>("distances"),
      call.chunk<double>("shares"));
  Napi::Int32Array vertices = Napi::Int32Array::New(call.env(), routes.vertices.size());
  std::ranges::copy(routes.vertices, vertices.Data());
  Napi::Object result = Napi::Object::New(call.env());
  result["vertices"] = vertices;
  result["count"] = std::ldexp(routes.count.value, routes.count.exponent);
  return result;
});

const Export export_totals("weightTotals", [](Call& call) {
  const Array<const int32_t> ends = call.array<const int32_t>("ends");
  const auto totals_of = [&](const auto& weights) {
    return call.wrap(weight_totals(call.host().pool(), call.index("vertices"), ends,
                                   call.optional_array<const int32_t>("otherEnds", ends.size()), weights));
  };
  return call.resource<Buffer>("weights")->dtype == DType::float64
             ? totals_of(call.array<const double>("weights", ends.size()))
             : totals_of(call.array<const float>("weights", ends.size()));
});

const Export export_order("nearbyOrder", [](Call& call) {
  return call.number_value(
      paths::nearby_order(call.host().pool(), read_graph(call, "graph"), call.chunk<int32_t>("result")));
});

}  // namespace
}  // namespace weft::binding
