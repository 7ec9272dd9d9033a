// The rows are cut into parts by their number alone, and the parts summed in order in float64, so the result
// is the same on any number of threads.
#include "cpu/padded_table.h"
#include "cpu/simd_ranges.h"

namespace weft {

void gram(cpu::Context& context, const Gram& product) {
  constexpr int64_t kMostParts = 64, kCancelInterval = 4096;
  const int factors = product.factors;
  const cpu::PaddedFactors padded(context, product.table, product.rows, factors, false);
  const int64_t width = padded.width(), cells = width * width;
  const int64_t part_rows = std::max<int64_t>(divide_up(product.rows, kMostParts), 1024);
  const int64_t parts = divide_up(product.rows, part_rows);
  const Array<float> partial = host_array<float>(parts * cells);
  cpu::for_simd_ranges(context, product.rows, part_rows, [&](auto isa, int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; at += kCancelInterval) {
      context.throw_if_cancelled();
      cpu::add_gram<isa()>(padded.table(), at, std::min(at + kCancelInterval, end),
                           &partial[begin / part_rows * cells]);
    }
  });
  for (int row = 0; row < factors; ++row) {
    for (int column = row; column < factors; ++column) {
      double sum = 0;
      for (int64_t part = 0; part < parts; ++part) sum += partial[part * cells + row * width + column];
      product.result[row * factors + column] = product.result[column * factors + row] =
          static_cast<float>(sum);
    }
  }
}

}  // namespace weft
