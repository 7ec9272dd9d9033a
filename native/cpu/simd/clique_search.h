#pragma once

#include "core/counting/ranked_graph.h"
#include "cpu/isa.h"

namespace weft::cpu {

// One thread's memory and results. `width` is the most higher neighbours that a root has.
struct CliqueWorker {
  // Leaves that hold fewer vertices than this are tallied in a table, and the rare others one by one.
  static constexpr int32_t kTableRows = 48;

  RankedView graph;
  int32_t least, most, width;
  // For each vertex, 1 + its place among the root's higher neighbours. All zero between roots.
  int32_t* position;
  // Room for width + 1 places.
  int32_t* hits;
  // A row of bits for each higher neighbour of the root, and two sets for each level of the search.
  uint64_t *matrix, *sets;
  // kTableRows × (width + 1), by held and then by pivots.
  uint64_t* table;

  virtual void add_deep_leaves(int32_t held, int32_t pivots, uint64_t count) = 0;
  // Called every few milliseconds. Throws to stop the search.
  virtual void poll() = 0;

 protected:
  ~CliqueWorker() = default;
};

template <Isa>
void search_cliques(CliqueWorker& worker, const int32_t* roots, int64_t count);

}  // namespace weft::cpu
