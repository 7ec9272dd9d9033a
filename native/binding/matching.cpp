// The views that patterns are matched on, and the search.
#include <algorithm>

#include "binding/call.h"
#include "core/scale/team_search.h"
#include "core/views/match_graph.h"

namespace weft::binding {
namespace {

constexpr int64_t kLongestStepMilliseconds = 1000;

search::Fence read_fence(const Call& call, const char* name, const search::Search& search) {
  search::Fence fence;
  if (!call.has(name)) return fence;
  const std::span<const int32_t> vertices = call.chunk<const int32_t>(name);
  const auto known = [&](int32_t vertex) { return vertex >= 0 && vertex < search.vertices(); };
  if (std::ssize(vertices) != search.levels() || !std::all_of(vertices.begin(), vertices.end(), known))
    Call::refuse(name, "must hold a vertex for each level");
  fence.set = true;
  std::copy(vertices.begin(), vertices.end(), fence.vertices);
  return fence;
}

const Export order("orderVertices", [](Call& call) {
  const Csr& graph = call.csr("graph");
  const VertexOrder made =
      order_vertices(call.host().pool(), graph, call.optional_array<const int32_t>("labels", graph.rows),
                     call.index("labelCount"));
  Napi::Object result = Napi::Object::New(call.env());
  result["codes"] = call.wrap(made.codes);
  result["numbers"] = call.wrap(made.numbers);
  result["degrees"] = call.wrap(made.degrees);
  result["labelStarts"] = call.wrap(made.label_starts);
  return result;
});

const Export relate("relationRows", [](Call& call) {
  const auto numbers = call.array<const int32_t>("numbers");
  const auto vertices = static_cast<int32_t>(numbers.size());
  const PairList edges{
      vertices, vertices, call.array<const int32_t>("from"), call.array<const int32_t>("to"), {}};
  const std::span<const int32_t> words = call.chunk<const int32_t>("relations");
  const std::span relations(reinterpret_cast<const Relation*>(words.data()),
                            words.size_bytes() / sizeof(Relation));
  const auto labels = call.optional_array<const int32_t>("labels", edges.from.size());
  return wrap_csr(call.env(), relation_rows(call.host().pool(), edges, labels, numbers, relations));
});

const Export start("startSearch", [](Call& call) {
  const auto graph = call.resource<Csr>("graph");
  require(graph->columns > 0 && graph->rows >= graph->columns, "The graph must have a row for each vertex");
  return wrap_resource(call.env(), std::make_shared<scale::TeamSearch>(call.context(), graph,
                                                                       call.chunk<const int32_t>("plan")));
});

const Export advance("advanceSearch", [](Call& call) {
  const auto search = call.resource<scale::TeamSearch>("search");
  const search::Outputs outputs{
      call.optional_array<int64_t>("tallies"), call.optional_array<int32_t>("matches"),
      read_fence(call, "after", search->first()), read_fence(call, "before", search->first())};
  const search::Step step = search->advance(
      call.context(), outputs, call.integer("milliseconds", 0, kLongestStepMilliseconds) * 1'000'000);
  Napi::BigInt64Array limbs = Napi::BigInt64Array::New(call.env(), step.count.size());
  std::copy(step.count.begin(), step.count.end(), limbs.Data());
  Napi::Object result = Napi::Object::New(call.env());
  result["done"] = step.done;
  result["fraction"] = step.fraction;
  result["listed"] = static_cast<double>(step.listed);
  result["limbs"] = limbs;
  return result;
});

}  // namespace
}  // namespace weft::binding
