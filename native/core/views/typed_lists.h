#pragma once

#include "core/views/group_rows.h"

namespace weft {

// Which way an entry's edges run from its row's vertex. The two are bits, so 3 is both ways.
inline constexpr int kOutward = 1, kInward = 2;

// Neighbour lists in order of type and then of neighbour, without self-loops, and with the repeats within a
// type merged. Each entry's value holds the ways that its edges run.
struct TypedLists {
  Csr matrix;
  Array<int32_t> types;
};

// An edge's type is its label + 1, and 0 without one. `labels` may be null. `ways` picks the lists that an
// edge joins: its source's (kOutward), its target's (kInward), or both.
TypedLists typed_lists(ThreadPool& pool, const PairList& edges, const Array<const int32_t>& labels, int ways);

// For each entry of the lists that those arguments made, the total weight of its edges. Without values, each
// weighs 1.
Array<double> entry_weights(ThreadPool& pool, const PairList& edges, const Array<const int32_t>& labels,
                            int ways, const TypedLists& lists);

}  // namespace weft
