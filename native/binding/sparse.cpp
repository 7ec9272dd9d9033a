#include "core/ops/sparse.h"

#include "binding/call.h"

namespace weft::binding {
namespace {

const Export export_transpose("transpose", [](Call& call) {
  return wrap_csr(call.env(),
                  call.on_device([&](auto& context) { return transpose(context, call.csr("matrix")); }));
});

}  // namespace
}  // namespace weft::binding
