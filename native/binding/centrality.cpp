#include "binding/call.h"
#include "core/ops/power_step.h"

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

}  // namespace
}  // namespace weft::binding
