// Ratings as a graph whose nodes are the users and then the items, with an edge type for each rating level.
#pragma once

#include <cstdint>
#include <span>

#include "core/csr.h"

namespace weft {

struct GraphSides {
  bool users = false;
  bool items = false;
};

// A row for each node of the given sides and each level, which lists the node's neighbours at that level in
// ascending order. A rating's level is the number of `bounds` that it is above.
Csr rating_graph(ThreadPool& pool, const Csr& ratings, std::span<const float> bounds, GraphSides sides);

struct TypedRows {
  Csr matrix;
  Array<int32_t> types;
};

// Joins each run of `levels` rows into one, and gives each entry's place in its run as its type.
TypedRows join_levels(ThreadPool& pool, const Csr& lists, int32_t levels);

// Some entries of a ratings matrix.
struct Cells {
  std::span<int32_t> rows, columns;
  std::span<float> values;
};

// One of an epoch's `steps` batches, in the matrix's order, with 1 for each value if there are none. Each run
// of `steps` entries is dealt out one to a batch, from a random first. So an epoch predicts every rating
// once, and a batch takes an even share of each user's, at no cost but its own. `batch` needs a place for
// each run. Returns how many it fills: the last run may be too short to give one.
int64_t read_batch(ThreadPool& pool, const Csr& matrix, int64_t steps, int64_t step, uint32_t seed,
                   const Cells& batch);

// Takes these ratings off the edges that each node of their `rating_graph` has, in all and at each level, and
// gives their entries in its lists: the users', and then the items'.
void leave_out(ThreadPool& pool, const Csr& lists, int32_t users, std::span<const float> bounds,
               GraphSides sides, const Cells& ratings, std::span<int32_t> degrees, std::span<int32_t> counts,
               std::span<double> entries);

// For each given cell, an equal share of `result`: its column, and then random `candidates` that its row
// lacks.
void draw_against(ThreadPool& pool, const Csr& matrix, std::span<const int32_t> rows,
                  std::span<const int32_t> columns, std::span<const int32_t> candidates, uint32_t seed,
                  std::span<int32_t> result);

}  // namespace weft
