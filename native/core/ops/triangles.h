#pragma once

#include "core/counting/ranked_graph.h"
#include "core/counting/wide.h"

namespace weft {

struct CountTriangles {
  const RankedGraph& graph;
  // If given, receives for each entry the triangles that its edge lies in.
  Array<uint32_t> per_entry;
  OnProgress on_progress;
};

Wide count_triangles(cpu::Context& context, const CountTriangles& task);
Wide count_triangles(cuda::Context& context, const CountTriangles& task);

}  // namespace weft
