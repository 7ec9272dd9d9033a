#include "cpu/simd/als_kernels.h"
#include "cpu/simd_ranges.h"

namespace weft {

ErrorSums prediction_errors(cpu::Context& context, const PredictionErrors& request) {
  constexpr int64_t kGrain = 1 << 14;
  const Array<ErrorSums> parts = host_array<ErrorSums>(divide_up(request.matrix.entries, kGrain));
  cpu::for_simd_ranges(context, request.matrix.entries, kGrain,
                       [&](auto isa, int64_t begin, int64_t end, int) {
                         parts[begin / kGrain] = cpu::sum_errors<isa()>(request, begin, end);
                       });
  ErrorSums total;
  for (const ErrorSums& part : parts) total += part;
  return total;
}

}  // namespace weft
