#pragma once

#include "core/counting/ranked_graph.h"
#include "cpu/isa.h"

namespace weft::cpu {

// One thread's memory and results. `width` is the most higher neighbours that a root has.
struct CliqueWorker {
  RankedView graph;
  int32_t least, most, width;
  // For each vertex, 1 + its place among the root's higher neighbours. All zero between roots.
  int32_t* position;
  // Room for width + 1 places.
  int32_t* hits;
  // A row of bits for each higher neighbour of the root, and two sets for each level of the search.
  uint64_t *matrix, *sets;
  // The leaves found: table_rows × (width + 1), by held and then by pivots.
  uint64_t* table = nullptr;
  int32_t table_rows = 0;

  // Makes room for leaves that hold this many vertices. Searches seldom go deep, so the table starts small.
  virtual void grow_table(int32_t held) = 0;
  // Called every few milliseconds. Throws to stop the search.
  virtual void poll() = 0;

 protected:
  ~CliqueWorker() = default;
};

template <Isa>
void search_cliques(CliqueWorker& worker, const int32_t* roots, int64_t count);

}  // namespace weft::cpu
