// For each edge of a symmetric relation, the vertices that make a triangle with it, ascending. Reading such a
// list takes the extent of intersecting two rows, which are ten or more times as long in a real graph.
#pragma once

#include <memory>
#include <span>

#include "core/csr.h"

namespace weft::sums {

struct TriangleLists : Resource {
  struct Extent {
    uint32_t start, size;
  };

  int32_t relation;
  // The rows that it was made from, and the first entry of the relation's.
  const int32_t* source;
  int64_t first_entry;
  // For each of those entries. The two of an edge share a list.
  Array<Extent> extents;
  Array<int32_t> items;
  // Over the entries, of the sizes of their lists.
  double sizes = 0, squares = 0;

  std::span<const int32_t> at(int64_t entry) const {
    const Extent extent = extents[entry - first_entry];
    return {items.data() + extent.start, extent.size};
  }

  // Null if they would take more than `bytes`.
  static std::shared_ptr<TriangleLists> make(ThreadPool& pool, const Csr& graph, int32_t relation,
                                             int64_t bytes);
};

}  // namespace weft::sums
