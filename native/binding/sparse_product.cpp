#include "core/views/sparse_product.h"

#include "binding/call.h"

namespace weft::binding {
namespace {

SparseProduct read_product(const Call& call) {
  return {call.csr("left"), call.csr("right"), call.chunk<int32_t>("rows")};
}

const Export export_top_products("topProducts", [](Call& call) {
  TopProducts request{.k = call.index("k", 1), .by_column = call.flag("byColumn")};
  if (call.has("skip")) request.skip = &call.csr("skip");
  if (call.has("allowed")) request.allowed = call.chunk<uint8_t>("allowed");
  if (call.has("cosines")) {
    const Call cosines = call.nested("cosines");
    request.norms = cosines.chunk<double>("norms");
    request.shrink = cosines.number("shrink");
  }
  if (call.has("scales")) request.scales = call.chunk<float>("scales");
  if (call.has("base")) {
    const Call base = call.nested("base");
    request.terms = base.chunk<float>("terms");
    request.leaders = base.chunk<int32_t>("leaders");
  }
  if (call.has("window")) request.window = call.index("window");
  top_products(call.host().pool(), read_product(call), request, call.chunk<int32_t>("items"),
               call.chunk<float>("scores"));
  return call.undefined();
});

const Export export_product_entries("productEntries", [](Call& call) {
  product_entries(call.host().pool(), read_product(call), call.chunk<int32_t>("columns"),
                  call.chunk<float>("values"));
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding
