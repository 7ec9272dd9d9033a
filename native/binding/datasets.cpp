// What import reports and filters ask of a dataset's matrix.
#include "binding/call.h"
#include "binding/pair_list.h"
#include "core/views/peel.h"
#include "core/views/repeated_rows.h"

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

const Export peel_graph("peel", [](Call& call) {
  return call.wrap(peel(call.host().pool(), call.csr("adjacency"),
                        {call.index("split"), call.index("below"), call.index("above")}));
});

}  // namespace
}  // namespace weft::binding
