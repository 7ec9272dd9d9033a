// A ranked graph in 32-bit words, for a device whose invocations must each do a bounded amount of work. The
// wedges that start at a vertex are numbered, so that any stretch of them can be found by a binary search.
#pragma once

#include "core/counting/ranked_graph.h"

namespace weft {

struct WedgeIndex {
  // For each vertex, and once more at the end: its first entry, and that of its first higher neighbour.
  Array<uint32_t> rows;
  // Running sums over the entries, modulo 2^32: of the places in the neighbour's row up to the row's own
  // vertex, and from it on. Both count that vertex, so no entry has none.
  Array<uint32_t> below, above;
  // For each vertex: `below` over its lower neighbours, `above` over those, and `above` over all.
  Array<uint32_t> wedges;
};

// `graph` is on the host.
WedgeIndex index_wedges(ThreadPool& pool, const RankedGraph& graph);

}  // namespace weft
