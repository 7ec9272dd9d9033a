#include "core/layout/layout.h"

#include "binding/host_csr.h"
#include "binding/progress.h"

namespace weft::binding {
namespace {

const Export export_lay_out("layOut", [](Call& call) {
  const Csr graph = read_host_csr(call.nested("graph"));
  require(graph.rows == graph.columns, "A graph's edges must join vertices of one set");
  const int64_t length = 2 * int64_t{graph.rows};
  const auto result = call.array_at<float>("result", kHost, length);
  const auto start =
      call.has("start") ? call.array_at<const float>("start", kHost, length) : Array<const float>();
  lay_out(call.context().pool(),
          {graph, call.index("steps", 1, 100'000), static_cast<uint32_t>(call.integer("seed", 0, UINT32_MAX)),
           reinterpret_cast<const Point*>(start.data()), reinterpret_cast<Point*>(result.data()),
           [&](const Settling& task) { call.on_device([&](auto& context) { settle(context, task); }); },
           read_progress(call)});
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding
