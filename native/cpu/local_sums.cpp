// One pass over the rows: see core/ops/local_sums.h.
#include "core/ops/local_sums.h"

#include "cpu/root_loop.h"

namespace weft {

LocalSums sum_local(cpu::Context& context, const SumLocal& task) {
  const RankedView graph = task.graph.view();
  cpu::SharedSums<LocalSums> shared;
  context.pool().for_ranges(graph.vertices, 256, [&](int64_t begin, int64_t end, int) {
    LocalSums part;
    for (auto v = static_cast<int32_t>(begin); v < end; ++v) {
      uint64_t onward = 0, triangle_sides = 0;
      for (int64_t entry = graph.offsets[v]; entry < graph.offsets[v + 1]; ++entry) {
        const int32_t other_degree = graph.degree(graph.indices[entry]);
        part.add_entry(graph.degree(v), other_degree, task.triangles[entry]);
        onward += other_degree - 1;
        triangle_sides += task.triangles[entry];
      }
      part.add_vertex(graph.degree(v), onward, triangle_sides / 2);
    }
    shared.add(part);
  });
  return shared.total();
}

}  // namespace weft
