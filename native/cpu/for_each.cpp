#include "cpu/simd/tensor_kernels.h"
#include "cpu/simd_ranges.h"

namespace weft {

void for_each_index(cpu::Context& context, int64_t count, const IndexStep& step) {
  const int64_t grain = std::holds_alternative<Fold>(step) ? 1 << 12 : 1 << 16;
  cpu::for_simd_ranges(context, count, grain, [&](auto isa, int64_t begin, int64_t end, int) {
    cpu::run_indices<isa()>(step, begin, end);
  });
}

void for_each_entry(cpu::Context& context, const Csr& source, const EntryStep& any_step) {
  constexpr int64_t kGrain = 1 << 16;
  const CsrView matrix = source.view();
  const auto run = [&](int64_t begin, int64_t end, int) {
    std::visit(
        [&](const auto step) {
          int32_t row = matrix.row_of(begin);
          for (int64_t entry = begin; entry < end; ++row) {
            for (const int64_t stop = std::min(end, matrix.offsets[row + 1]); entry < stop; ++entry)
              step(row, entry);
          }
        },
        any_step);
  };
  if (!std::holds_alternative<AddToCell>(any_step))
    return context.pool().for_ranges(matrix.entries, kGrain, run);
  for (int64_t begin = 0; begin < matrix.entries; begin += kGrain) {
    context.throw_if_cancelled();
    run(begin, std::min(begin + kGrain, matrix.entries), 0);
  }
}

}  // namespace weft
