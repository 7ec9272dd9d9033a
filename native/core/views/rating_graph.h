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

// The row, the column and the value (1 if there are none) of each given entry.
void read_entries(ThreadPool& pool, const Csr& matrix, std::span<const double> entries,
                  std::span<int32_t> rows, std::span<int32_t> columns, std::span<float> values);

// The entry of each given cell, or −1. Each row's columns must be in ascending order.
void find_entries(ThreadPool& pool, const Csr& matrix, std::span<const int32_t> rows,
                  std::span<const int32_t> columns, std::span<double> entries);

}  // namespace weft
