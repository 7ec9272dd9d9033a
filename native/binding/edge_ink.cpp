#include "core/views/edge_ink.h"

#include "binding/call.h"

namespace weft::binding {
namespace {

const Export export_edge_ink("addEdgeInk", [](Call& call) {
  add_edge_ink(call.host().pool(),
               {call.chunk<float>("points"), call.chunk<int32_t>("ends"), call.chunk<float>("inks"),
                call.chunk<uint8_t>("fills"), call.chunk<float>("colours")},
               call.index("width", 1), call.index("height", 1), call.chunk<float>("sums"));
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding
