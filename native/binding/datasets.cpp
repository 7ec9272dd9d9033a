// What import reports, profiles and filters ask of a dataset.
#include "binding/call.h"
#include "binding/pair_list.h"
#include "core/views/peel.h"
#include "core/views/repeated_rows.h"
#include "core/views/value_bins.h"

namespace weft::binding {
namespace {

Napi::Value wrap_rows(const Call& call, const CountedRows& rows) {
  Napi::Array first = Napi::Array::New(call.env());
  for (const int64_t row : rows.first) first[first.Length()] = static_cast<double>(row);
  Napi::Object result = Napi::Object::New(call.env());
  result["count"] = static_cast<double>(rows.count);
  result["first"] = first;
  return result;
}

const Export find_repeats("repeatedRows", [](Call& call) {
  const Repeats found =
      repeated_rows(call.host().pool(), read_pairs(call), call.flag("isGraph"), call.index("listed"));
  Napi::Object result = Napi::Object::New(call.env());
  result["pairs"] = wrap_rows(call, found.pairs);
  result["arcs"] = wrap_rows(call, found.arcs);
  result["selfLoops"] = wrap_rows(call, found.self_loops);
  result["loopedVertices"] = static_cast<double>(found.looped_vertices);
  result["sum"] = found.sum;
  return result;
});

const Export count_bins("countInBins", [](Call& call) {
  ThreadPool& pool = call.host().pool();
  const std::span<const double> edges = call.chunk<double>("edges");
  Napi::Array bins = Napi::Array::New(call.env());
  for (const ValueBin& found : call.flag("isDouble")
                                   ? count_in_bins(pool, call.array<const double>("values"), edges)
                                   : count_in_bins(pool, call.array<const float>("values"), edges)) {
    Napi::Object bin = Napi::Object::New(call.env());
    bin["count"] = found.count;
    bin["least"] = found.least;
    bin["most"] = found.most;
    bins[bins.Length()] = bin;
  }
  return bins;
});

const Export peel_graph("peel", [](Call& call) {
  return call.wrap(peel(call.host().pool(), call.csr("adjacency"),
                        {call.index("split"), call.index("below"), call.index("above")}));
});

}  // namespace
}  // namespace weft::binding
