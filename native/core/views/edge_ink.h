// Sums the ink that straight lines leave in each pixel. A line takes one step for each pixel of the axis on
// which it is longer, and shares that step's ink between two pixels across.
#pragma once

#include <cstdint>
#include <span>

#include "core/thread_pool.h"

namespace weft {

struct InkedEdges {
  // x and y of each vertex, with pixels' middles at whole numbers.
  std::span<const float> points;
  // Two vertices for each edge.
  std::span<const int32_t> ends;
  // Each edge's ink for a pixel of its length, and its place in `colours`, which has red, green and blue.
  std::span<const float> inks;
  std::span<const uint8_t> fills;
  std::span<const float> colours;
};

// Adds four sums to each pixel, row by row: the ink times each part of its colour, and the ink.
void add_edge_ink(ThreadPool& pool, const InkedEdges& edges, int32_t width, int32_t height,
                  std::span<float> sums);

}  // namespace weft
