#include <algorithm>

#include "binding/host_csr.h"
#include "binding/progress.h"
#include "core/ops/find_frequent.h"

namespace weft::binding {
namespace {

frequent::LabelledGraph read_graph(const Call& call) {
  frequent::LabelledGraph graph{read_host_csr(call.nested("rows")), {}, {}};
  const int32_t vertices = graph.rows.columns;
  graph.relations = {vertices > 0 ? graph.rows.rows / vertices : 0, call.flag("directed")};
  if (graph.relations.count > 256 || (graph.relations.directed && graph.relations.count % 2 != 0))
    Call::refuse("rows", "must hold up to 256 relations, in pairs if they have direction");
  const std::span<const int32_t> bounds = call.chunk<const int32_t>("labelRanges");
  for (size_t at = 0; at + 1 < bounds.size(); at += 2) {
    if (bounds[at] < 0 || bounds[at] >= bounds[at + 1] || bounds[at + 1] > vertices)
      Call::refuse("labelRanges", "must each hold some vertices");
    graph.labels.push_back({bounds[at], bounds[at + 1]});
  }
  return graph;
}

const Export export_frequent("findFrequent", [](Call& call) {
  if (!call.get("onFound").IsFunction()) Call::refuse("onFound", "must be a function");
  const Napi::Function on_found = call.get("onFound").As<Napi::Function>(), on_progress = read_listener(call);
  const FrequentTask task{read_graph(call),
                          call.index("support", 1),
                          call.index("maxEdges", 1, frequent::kMostEdges),
                          call.integer("mostPatterns", 0, kMaxCount),
                          call.flag("inSmallSteps"),
                          [&](int edges, std::span<const int32_t> words) {
                            const Napi::HandleScope scope(call.env());
                            Napi::Int32Array copy = Napi::Int32Array::New(call.env(), words.size());
                            std::ranges::copy(words, copy.Data());
                            on_found({call.number_value(edges), copy});
                          },
                          [&](int edges, double fraction) {
                            const Napi::HandleScope scope(call.env());
                            on_progress({call.number_value(edges), call.number_value(fraction)});
                          }};
  return Napi::Boolean::New(call.env(),
                            call.on_device([&](auto& context) { return find_frequent(context, task); }));
});

}  // namespace
}  // namespace weft::binding
