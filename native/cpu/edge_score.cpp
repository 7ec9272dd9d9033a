#include "cpu/context.h"
#include "cpu/simd/tensor_kernels.h"

namespace weft {

void edge_score(cpu::Context& context, const EdgeScore& request) {
  context.with_isa([&](auto isa) {
    context.pool().for_ranges(
        request.pieces.count(), cpu::piece_grain(request.pieces, request.batch * request.width),
        [&](int64_t begin, int64_t end, int) { cpu::score_range<isa()>(request, begin, end); });
  });
}

}  // namespace weft
