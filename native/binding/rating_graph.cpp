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

uint32_t read_word(const Call& call) { return static_cast<uint32_t>(call.integer("seed", 0, UINT32_MAX)); }

Cells read_cells(const Call& call) {
  return {call.chunk<int32_t>("users"), call.chunk<int32_t>("items"), call.chunk<float>("values")};
}

const Export export_read_batch("readBatch", [](Call& call) {
  const int32_t steps = call.index("steps", 1);
  return call.number_value(
      static_cast<double>(read_batch(call.host().pool(), call.csr("matrix"), steps,
                                     call.index("step", 0, steps - 1), read_word(call), read_cells(call))));
});

const Export export_leave_out("leaveOut", [](Call& call) {
  leave_out(call.host().pool(), call.csr("lists"), call.index("userCount"), call.chunk<float>("bounds"),
            {call.flag("users"), call.flag("items")}, read_cells(call.nested("ratings")),
            call.chunk<int32_t>("degrees"), call.chunk<int32_t>("counts"), call.chunk<double>("entries"));
  return call.undefined();
});

const Export export_draw_against("drawAgainst", [](Call& call) {
  draw_against(call.host().pool(), call.csr("matrix"), call.chunk<int32_t>("rows"),
               call.chunk<int32_t>("columns"), call.chunk<int32_t>("candidates"), read_word(call),
               call.chunk<int32_t>("result"));
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding
