// A stable radix sort of the entries by column, over only the bits that the columns use. Each entry carries
// its row and its value, so nothing is gathered afterwards.
#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "core/ops/sparse.h"
#include "cuda/launch.cuh"

namespace weft {
namespace cuda {
namespace {

__global__ void list_entries(CsrView matrix, uint32_t* columns, uint64_t* payloads) {
  const int64_t at = global_thread();
  if (at >= matrix.entries) return;
  const uint32_t value = matrix.values ? __float_as_uint(matrix.values[at]) : 0;
  columns[at] = matrix.indices[at];
  payloads[at] = uint64_t{value} << 32 | static_cast<uint32_t>(matrix.row_of(at));
}

__global__ void find_offsets(const uint32_t* sorted, int64_t entries, int32_t columns, int64_t* offsets) {
  const int64_t column = global_thread();
  if (column > columns) return;
  int64_t low = 0, high = entries;
  while (low < high) {
    const int64_t middle = (low + high) / 2;
    if (sorted[middle] < column)
      low = middle + 1;
    else
      high = middle;
  }
  offsets[column] = low;
}

__global__ void unpack_entries(const uint64_t* payloads, int64_t entries, int32_t* indices, float* values) {
  const int64_t at = global_thread();
  if (at >= entries) return;
  indices[at] = static_cast<int32_t>(payloads[at]);
  if (values) values[at] = __uint_as_float(payloads[at] >> 32);
}

Array<uint64_t> sort_by_column(Context& context, const CsrView& matrix, int64_t* offsets) {
  const int64_t entries = matrix.entries;
  const Array<uint32_t> columns[] = {context.allocate<uint32_t>(entries),
                                     context.allocate<uint32_t>(entries)};
  const Array<uint64_t> payloads[] = {context.allocate<uint64_t>(entries),
                                      context.allocate<uint64_t>(entries)};
  launch(context, list_entries, grid_for(entries), matrix, columns[0].data(), payloads[0].data());
  cub::DoubleBuffer<uint32_t> keys(columns[0].data(), columns[1].data());
  cub::DoubleBuffer<uint64_t> values(payloads[0].data(), payloads[1].data());
  const int bits = std::bit_width(static_cast<uint32_t>(matrix.columns) | 1u);
  run_cub(context, [&](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, entries, 0, bits, context.stream());
  });
  launch(context, find_offsets, grid_for(int64_t{matrix.columns} + 1), keys.Current(), entries,
         matrix.columns, offsets);
  return payloads[values.selector];
}

}  // namespace
}  // namespace cuda

Csr transpose(cuda::Context& context, const Csr& matrix) {
  const int64_t entries = matrix.entries();
  const Array<int64_t> offsets = context.allocate<int64_t>(int64_t{matrix.columns} + 1);
  const Array<uint64_t> payloads = cuda::sort_by_column(context, matrix.view(), offsets.data());
  const Array<int32_t> indices = context.allocate<int32_t>(entries);
  const Array<float> values = matrix.values ? context.allocate<float>(entries) : Array<float>();
  cuda::launch(context, cuda::unpack_entries, cuda::grid_for(entries), payloads.data(), entries,
               indices.data(), values.data());

  Csr result = host_csr(matrix.rows, context.download(offsets), indices, values);
  result.place = context.place();
  result.offsets = offsets;
  return result;
}

}  // namespace weft
