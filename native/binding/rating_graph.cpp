#include "core/views/rating_graph.h"

#include "binding/call.h"

namespace weft::binding {
namespace {

const Export export_rating_graph("ratingGraph", [](Call& call) {
  const GraphSides sides{call.flag("users"), call.flag("items")};
  return wrap_csr(call.env(),
                  rating_graph(call.host().pool(), call.csr("ratings"), call.chunk<float>("bounds"), sides));
});

const Export export_join_levels("joinLevels", [](Call& call) {
  TypedRows joined = join_levels(call.host().pool(), call.csr("lists"), call.index("levels", 1));
  Napi::Object result = Napi::Object::New(call.env());
  result["types"] = call.wrap(joined.types);
  result["matrix"] = wrap_csr(call.env(), std::move(joined.matrix));
  return result;
});

const Export export_read_entries("readEntries", [](Call& call) {
  read_entries(call.host().pool(), call.csr("matrix"), call.chunk<double>("entries"),
               call.chunk<int32_t>("rows"), call.chunk<int32_t>("columns"), call.chunk<float>("values"));
  return call.undefined();
});

const Export export_find_entries("findEntries", [](Call& call) {
  find_entries(call.host().pool(), call.csr("matrix"), call.chunk<int32_t>("rows"),
               call.chunk<int32_t>("columns"), call.chunk<double>("entries"));
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding
