// What import reports and filters ask of a dataset's matrix.
#include "binding/call.h"
#include "binding/pair_list.h"
#include "core/views/peel.h"
#include "core/views/repeated_rows.h"

namespace weft::binding {
namespace {

const Export find_repeats("repeatedRows", [](Call& call) {
  Napi::Array result = Napi::Array::New(call.env());
  for (const int64_t row :
       repeated_rows(call.host().pool(), read_pairs(call), call.csr("merged"), call.flag("undirected"),
                     call.flag("withoutLoops"), call.index("limit", 1)))
    result[result.Length()] = static_cast<double>(row);
  return result;
});

const Export peel_graph("peel", [](Call& call) {
  return call.wrap(peel(call.host().pool(), call.csr("adjacency"),
                        {call.index("split"), call.index("below"), call.index("above")}));
});

}  // namespace
}  // namespace weft::binding
