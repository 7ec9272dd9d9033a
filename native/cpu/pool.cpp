#include "cpu/simd/tensor_kernels.h"
#include "cpu/simd_ranges.h"

namespace weft {

void pool_pieces(cpu::Context& context, const Pool& request) {
  const int64_t grain = cpu::piece_grain(request.pieces, request.batch * request.width);
  cpu::for_simd_ranges(
      context, request.pieces.count(), grain,
      [&](auto isa, int64_t begin, int64_t end, int) { cpu::pool_range<isa()>(request, begin, end); });
}

}  // namespace weft
