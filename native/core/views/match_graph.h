#pragma once

#include <span>

#include "core/views/group_rows.h"

namespace weft {

// A numbering of the vertices by label, then by degree. Those without a label come first.
struct VertexOrder {
  // `codes` gives each number's vertex, and `numbers` the reverse. `degrees` runs beside `codes`.
  Array<int32_t> codes, numbers, degrees;
  // Label L has the numbers from label_starts[L + 1] up to label_starts[L + 2].
  Array<int64_t> label_starts;
};

// `labels` may be null; −1 stands for none.
VertexOrder order_vertices(ThreadPool& pool, const Csr& simple, const Array<const int32_t>& labels,
                           int32_t label_count);

// A kind of neighbour: the targets of a vertex's edges, their sources, or both.
struct Relation {
  int32_t outward, inward;
  // −1 for any.
  int32_t label;
};

// Row `r × vertices + v` holds the neighbours of v in relation r, all by their numbers.
Csr relation_rows(ThreadPool& pool, const PairList& edges, const Array<const int32_t>& edge_labels,
                  const Array<const int32_t>& numbers, std::span<const Relation> relations);

}  // namespace weft
