// The core of an undirected graph, in time linear in its edges: a vertex that falls short is removed once,
// and only then are its neighbours looked at again.
#include "core/views/peel.h"

#include "core/thread_pool.h"

namespace weft {

Array<uint8_t> peel(ThreadPool& pool, const Csr& adjacency, const LeastDegree& least) {
  const int64_t vertices = adjacency.offsets.size() - 1;
  require(adjacency.columns == vertices, "A graph's matrix must be square");
  const Array<uint8_t> kept = host_array<uint8_t>(vertices);
  const Array<int64_t> spare = host_array<int64_t>(vertices);
  const Array<int32_t> removed = host_array<int32_t>(vertices);
  int64_t count = 0;
  for (int32_t vertex = 0; vertex < vertices; ++vertex) {
    const int64_t degree = adjacency.offsets[vertex + 1] - adjacency.offsets[vertex];
    spare[vertex] = degree - (vertex < least.split ? least.below : least.above);
    kept[vertex] = spare[vertex] >= 0;
    if (!kept[vertex]) removed[count++] = vertex;
  }
  for (int64_t next = 0; next < count; ++next) {
    pool.throw_if_cancelled();
    for (int64_t at = adjacency.offsets[removed[next]]; at < adjacency.offsets[removed[next] + 1]; ++at) {
      const int32_t neighbour = adjacency.indices[at];
      if (--spare[neighbour] != -1) continue;
      kept[neighbour] = 0;
      removed[count++] = neighbour;
    }
  }
  return kept;
}

}  // namespace weft
