#include "core/views/sparse_product.h"

#include <optional>

#include "binding/call.h"
#include "binding/host_csr.h"

namespace weft::binding {
namespace {

SparseProduct read_product(const Call& call) {
  return {read_host_csr(call.nested("left")), read_host_csr(call.nested("right")),
          call.chunk<int32_t>("rows")};
}

const Export export_top_products("topProducts", [](Call& call) {
  TopProducts request{.k = call.index("k", 1), .by_column = call.flag("byColumn")};
  std::optional<Csr> skip;
  if (call.has("skip")) request.skip = &skip.emplace(read_host_csr(call.nested("skip")));
  if (call.has("allowed")) request.allowed = call.chunk<uint8_t>("allowed");
  if (call.has("cosines")) {
    const Call cosines = call.nested("cosines");
    request.norms = cosines.chunk<double>("norms");
    request.shrink = cosines.number("shrink");
  }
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
