#include "core/ops/linear.h"

#include <algorithm>

#include "binding/call.h"
#include "binding/progress.h"
#include "core/linear/triangle.h"

namespace weft::binding {
namespace {

std::span<const int32_t> read_rows(const Call& call, int64_t count) {
  const std::span<const int32_t> rows = call.chunk<int32_t>("rows");
  if (!std::ranges::all_of(rows, [&](int32_t row) { return row >= 0 && row < count; }))
    Call::refuse("rows", "names a row that the matrix lacks");
  return rows;
}

// The rows stay on the device as long as this does.
struct LeftRows {
  Array<int32_t> held;
  ChosenRows chosen;

  explicit LeftRows(const Call& call) {
    const Csr& matrix = call.csr("left");
    const std::span<const int32_t> rows = read_rows(call, matrix.rows);
    held = call.context().upload(rows.data(), std::ssize(rows));
    chosen = {matrix.view(), held.data(), held.size()};
  }
};

// A table may have more rows than an operation uses.
template <class T>
T* read_table(const Call& call, const char* name, int64_t rows, int64_t width) {
  const Array<T> table = call.array<T>(name);
  if (table.size() < rows * width) Call::refuse(name, "is too short");
  return table.data();
}

template <class Chunk, class T>
Chunk chunk_of(const Call& call, const Array<T>& array) {
  Chunk chunk = Chunk::New(call.env(), array.size());
  call.context().download_bytes(chunk.Data(), array.data(), array.bytes());
  return chunk;
}

const Export export_sparse_product("multiplySparseRows", [](Call& call) {
  const LeftRows left(call);
  const Csr& right = call.csr("right");
  require(left.chosen.matrix.columns == right.rows, "The matrices do not fit each other");
  const int32_t width = call.index("width", 1);
  const int64_t first = call.has("firstRow") ? call.index("firstRow") : 0;
  const SparseRowProduct request{
      left.chosen,
      right.view(),
      {call.optional_array<const int32_t>("places", right.columns).data(), width},
      read_table<float>(call, "result", first + left.chosen.count, width) + first * width,
      call.flag("lower") ? first : width,
      call.flag("inOrder")};
  if (!call.flag("accumulate")) call.context().zero_bytes(request.result, 4 * left.chosen.count * width);
  call.on_device([&](auto& context) { add_row_products(context, request); });
  return call.undefined();
});

const Export export_dense_product("multiplyDenseRows", [](Call& call) {
  const LeftRows left(call);
  const int64_t width = call.index("width", 1), count = left.chosen.count;
  if (width % kTableLanes != 0) Call::refuse("width", "must be a multiple of 16");
  const Array<const float> table = call.array<const float>("table");
  const bool transposes = call.flag("transposeResult");
  const DenseRowProduct request{
      left.chosen,
      {call.optional_array<const int32_t>("places", left.chosen.matrix.columns).data(),
       static_cast<int32_t>(std::min(table.size() / width, kMaxIndex))},
      table.data(),
      width,
      read_table<float>(call, "result", count, width),
      transposes ? 1 : width,
      transposes ? count : 1};
  require(request.result != request.table, "The result must be another array than the table");
  call.on_device([&](auto& context) { multiply_rows(context, request); });
  return call.undefined();
});

const Export export_invert("invertPositive", [](Call& call) {
  const int64_t size = call.index("size", 1, 1 << 19);
  if (size % kInverseTile != 0) Call::refuse("size", "must be a multiple of 128");
  float* const matrix = call.array<float>("matrix", size * size).data();
  const Array<float> diagonal = call.context().allocate<float>(size);
  const Inversion request{matrix, size, static_cast<float>(call.number("ridge")), diagonal.data(),
                          read_progress(call)};
  call.on_device([&](auto& context) { invert_positive(context, request); });
  return chunk_of<Napi::Float32Array>(call, diagonal);
});

const Export export_top_of_rows("topOfRows", [](Call& call) {
  const Array<const float> scales = call.array<const float>("scales");
  const int64_t count = call.index("rows");
  const int k = call.index("k", 1, 1000);
  require(scales.size() <= kMaxIndex && count * k <= 1 << 24, "Ask for fewer or shorter rows at a time");
  const float* const table = read_table<const float>(call, "table", count, scales.size());
  const Array<int32_t> columns = call.context().allocate<int32_t>(count * k);
  const Array<float> scores = call.context().allocate<float>(count * k);
  const TopOfRows request{table, scales.data(), count, scales.size(), k, columns.data(), scores.data()};
  call.on_device([&](auto& context) { top_of_rows(context, request); });
  Napi::Object lists = Napi::Object::New(call.env());
  lists["items"] = chunk_of<Napi::Int32Array>(call, columns);
  lists["scores"] = chunk_of<Napi::Float32Array>(call, scores);
  return lists;
});

const Export export_download_triangle("downloadTriangle", [](Call& call) {
  const int64_t width = call.index("width", 1), size = call.index("size", 0, width);
  linear::download_triangle(call.context(), read_table<const float>(call, "matrix", size, width), width, size,
                            call.array_at<float>("triangle", kHost, linear::triangle_cells(size)).data());
  return call.undefined();
});

const Export export_upload_rows("uploadSymmetricRows", [](Call& call) {
  const int64_t width = call.index("width", 1), size = call.index("size", 0, width);
  const std::span<const int32_t> rows = read_rows(call, size);
  linear::upload_symmetric_rows(
      call.context(), call.array_at<const float>("triangle", kHost, linear::triangle_cells(size)).data(),
      size, rows, width, read_table<float>(call, "result", std::ssize(rows), width));
  return call.undefined();
});

}  // namespace
}  // namespace weft::binding
