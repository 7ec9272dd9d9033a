// The operations that take several passes, in the same order on both devices.
#pragma once

#include "core/ops/for_each.h"
#include "core/ops/matrix_product.h"
#include "core/ops/sparse.h"

namespace weft {

template <class Device>
void pool(Device& context, const Csr& matrix, Pool request, bool gathers = true) {
  const Array<const LongRow>& long_rows = Pieces::of(context, matrix).long_rows;
  request.pieces = pieces_view(context, matrix);
  if (!gathers) request.pieces.matrix.indices = nullptr;
  request.table_rows = gathers ? matrix.columns : matrix.entries();
  if (!long_rows) return pool_pieces(context, request);

  const int64_t partials = request.batch * request.pieces.cut_count * request.width;
  const Array<float> values = context.template allocate<float>(partials);
  const Array<int32_t> positions =
      request.picks() ? context.template allocate<int32_t>(partials) : Array<int32_t>();
  request.partial_values = values.data();
  request.partial_positions = positions.data();
  pool_pieces(context, request);
  for_each_index(context, request.batch * long_rows.size() * request.width,
                 JoinPieces{request, long_rows.data(), long_rows.size()});
}

// A matrix's transpose, whose "values" are the bits of each entry's position in its original row.
struct TracedTranspose {
  Csr matrix;

  const int32_t* positions() const { return reinterpret_cast<const int32_t*>(matrix.values.data()); }
};

// Pools over the transpose, which needs no atomic additions and so gives the same sums every time.
template <class Device>
void spread(Device& context, const Csr& matrix, Pool request) {
  const int64_t entries = matrix.entries();
  const TracedTranspose& traced = matrix.derived<TracedTranspose>([&] {
    const Array<int32_t> positions = context.template allocate<int32_t>(entries);
    for_each_entry(context, matrix, EntryPosition{matrix.offsets.data(), positions.data()});
    Csr marked = matrix;
    marked.values = Array<const float>(positions.memory(), entries);
    return TracedTranspose{transpose(context, marked)};
  });
  Array<float> weights;
  if (request.weights) {
    weights = context.template allocate<float>(request.batch * entries);
    for_each_index(context, entries,
                   TransposeWeights{matrix.offsets.data(), traced.matrix.indices.data(), traced.positions(),
                                    request.batch, entries, request.weights, weights.data()});
    request.weights = weights.data();
  }
  request.marks = traced.positions();
  pool(context, traced.matrix, request);
}

// Folds the table to a 32nd of its rows until one is left: every pass reads memory in order, and the sums
// form a tree.
template <class Device>
void column_sums(Device& context, Array<const float> table, int64_t width, bool squares, Output result) {
  constexpr int64_t kFold = 32;
  for (; table.size() > kFold * width; squares = false) {
    const Array<float> folded =
        context.template allocate<float>(divide_up(table.size() / width, kFold) * width);
    for_each_index(context, folded.size(),
                   Fold{table.data(), table.size(), folded.size(), squares, {folded.data(), false}});
    table = folded;
  }
  for_each_index(context, width, Fold{table.data(), table.size(), width, squares, result});
}

template <class Device>
void matrix_product(Device& context, MatrixProduct request) {
  if (request.cells() == 0) return;
  request.parts = product_parts(request.cells(), request.inner);
  if (request.parts == 1) return multiply_parts(context, request);
  const Array<float> partials = context.template allocate<float>(request.parts * request.cells());
  const Output result = std::exchange(request.result, {partials.data(), false});
  multiply_parts(context, request);
  column_sums(context, partials, request.cells(), false, result);
}

// Whether `search`, which is given a flag, raises it.
template <class Device, class Search>
bool finds(Device& context, Search&& search) {
  const Array<int32_t> flag = context.template zeros<int32_t>(1);
  search(Flag{flag.data()});
  return context.download(flag)[0] != 0;
}

template <class Device>
bool all_within(Device& context, const Array<const int32_t>& values, int32_t least, int32_t end) {
  return !finds(context, [&](Flag flag) {
    for_each_index(context, values.size(), FindOutside{values.data(), least, end, flag});
  });
}

}  // namespace weft
