#include "core/ops/sparse.h"
#include "core/views/stable_scatter.h"
#include "cpu/context.h"

namespace weft {

Csr transpose(cpu::Context& context, const Csr& source) {
  struct Entry {
    int32_t row;
    int64_t at;
  };
  const CsrView matrix = source.view();
  const Array<int32_t> indices = context.allocate<int32_t>(matrix.entries);
  const Array<float> values = source.values ? context.allocate<float>(matrix.entries) : Array<float>();
  const Array<int64_t> offsets = stable_scatter(
      context.pool(), matrix.entries, matrix.columns,
      [&](int64_t begin, int64_t end, auto&& emit) {
        int32_t row = matrix.row_of(begin);
        for (int64_t at = begin; at < end; ++at) {
          while (matrix.offsets[row + 1] <= at) ++row;
          emit(matrix.indices[at], Entry{row, at});
        }
      },
      [&](int64_t position, Entry entry) {
        indices[position] = entry.row;
        if (values) values[position] = matrix.values[entry.at];
      });
  return host_csr(matrix.rows, offsets, indices, values);
}

}  // namespace weft
