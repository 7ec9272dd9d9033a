#include <algorithm>

#include "binding/tables.h"
#include "core/rows.h"

namespace weft::binding {
namespace {

template <class T>
Array<const T> copy_of(Context& context, const Array<const T>& source) {
  if (!source) return source;
  const Array<T> copy = context.allocate<T>(source.size());
  context.copy_bytes(copy.data(), source.data(), source.bytes());
  return copy;
}

const int32_t* read_cell_map(const Call& call, const char* name, int32_t count, int32_t places) {
  if (!call.has(name) && count > places)
    Call::refuse(name, "is needed, since the matrix is larger than the result");
  return read_map(call, name, count, places);
}

const Export export_transpose("transpose", [](Call& call) {
  return wrap_csr(call.env(),
                  call.on_device([&](auto& context) { return transpose(context, call.csr("matrix")); }));
});

const Export export_assemble("assembleCsr", [](Call& call) {
  Context& device = call.context();
  const Array<const int64_t> offsets = call.array<const int64_t>("offsets");
  const Array<const int32_t> indices = call.array<const int32_t>("indices");
  Csr matrix = host_csr(call.index("columns"), device.download(offsets), copy_of(device, indices),
                        copy_of(device, call.optional_array<const float>("values")));
  check_offsets(matrix);
  require(
      call.on_device([&](auto& context) { return all_within(context, matrix.indices, 0, matrix.columns); }),
      "A sparse matrix has a column index out of range");
  matrix.place = device.place();
  if (matrix.place != kHost) matrix.offsets = copy_of(device, offsets);
  return wrap_csr(call.env(), std::move(matrix));
});

const Export export_lengths("rowLengths", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  return run_step(call, matrix.rows,
                  RowLength{matrix.view(), call.array<int32_t>("result", matrix.rows).data()});
});

const Export export_longest("longestRow", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  const int32_t row = longest_row(matrix);
  Napi::Object result = Napi::Object::New(call.env());
  result["row"] = static_cast<double>(row);
  result["length"] = static_cast<double>(row < 0 ? 0 : matrix.length(row));
  return result;
});

const Export export_diagonal("diagonal", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  Pool request;
  request.result = output_of(call, matrix.rows);
  const Array<float> terms = call.context().allocate<float>(matrix.entries());
  request.table = terms.data();
  run_step(call, matrix, DiagonalTerm{matrix.view(), terms.data()});
  call.on_device([&](auto& context) { pool(context, matrix, request, false); });
  return call.undefined();
});

const Export export_same("sameStructure", [](Call& call) {
  const Csr &left = call.csr("left"), &right = call.csr("right");
  const bool values = call.flag("values") && (left.values || right.values);
  const auto compare = [&](Flag flag) {
    run_step(call, left.entries(), FindDifference<int32_t>{left.indices.data(), right.indices.data(), flag});
    if (values)
      run_step(call, left.entries(), FindDifference<float>{left.values.data(), right.values.data(), flag});
  };
  return Napi::Boolean::New(call.env(), left.columns == right.columns &&
                                            std::ranges::equal(left.host_offsets, right.host_offsets) &&
                                            !finds(call.context(), compare));
});

// The cells are summed in float64: a float32 stops counting at 2^24.
const Export export_dense("addToDense", [](Call& call) {
  const Csr& matrix = call.csr("matrix");
  const int32_t height = call.index("height"), width = call.index("width");
  const Array<float> result = call.array<float>("result", cells(height, width));
  const double scale = call.has("scale") ? call.number("scale") : 1;
  const Array<double> totals = call.context().zeros<double>(result.size());
  run_step(call, matrix,
           AddToCell{matrix.indices.data(), optional_floats(call, "weights", matrix.entries()),
                     read_cell_map(call, "rowMap", matrix.rows, height),
                     read_cell_map(call, "columnMap", matrix.columns, width), width, totals.data()});
  return run_step(call, result.size(), AddTotals{totals.data(), scale, result.data()});
});

}  // namespace
}  // namespace weft::binding
