#include "cpu/context.h"
#include "cpu/simd/tensor_kernels.h"

namespace weft {

void pool_pieces(cpu::Context& context, const Pool& request) {
  context.with_isa([&](auto isa) {
    context.pool().for_ranges(
        request.pieces.count(), cpu::piece_grain(request.pieces, request.batch * request.width),
        [&](int64_t begin, int64_t end, int) { cpu::pool_range<isa()>(request, begin, end); });
  });
}

}  // namespace weft
