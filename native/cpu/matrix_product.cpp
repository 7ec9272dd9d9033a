#include "cpu/simd/tensor_kernels.h"
#include "cpu/simd_ranges.h"

namespace weft {

void multiply_parts(cpu::Context& context, const MatrixProduct& request) {
  constexpr int64_t kRows = 192, kWorthAThread = 1 << 21;
  const int64_t blocks = divide_up(request.rows, kRows);
  const int64_t work = std::min(request.rows, kRows) * request.columns * (request.inner / request.parts + 1);
  const int64_t tasks = request.parts * request.batch * blocks, grain = kWorthAThread / work + 1;
  cpu::for_simd_ranges(context, tasks, grain, [&](auto isa, int64_t begin, int64_t end, int) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t row = task % blocks * kRows, product = task / blocks;
      cpu::multiply_rows<isa()>(request, product / request.batch, product % request.batch, row,
                                std::min(row + kRows, request.rows));
    }
  });
}

}  // namespace weft
