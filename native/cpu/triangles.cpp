// Triangles, in all or for each edge. A root marks its neighbours in a table, and reads the higher neighbours
// of each lower one: a marked one closes a triangle. Adding to the table as it is read also counts, for each
// edge up from the root, the triangles whose third vertex is lowest. So a root writes only to its own row,
// with no branch and no atomic, and the two entries of an edge add up to its count.
#include "core/ops/triangles.h"

#include "cpu/root_loop.h"

namespace weft {
namespace {

// The lowest bit of a table's cell is the mark, and the others count visits.
constexpr uint32_t kMarked = 1, kVisit = 2;

uint64_t count_at_middle(const RankedView graph, int32_t root, uint8_t* marks) {
  const int32_t *first = graph.indices + graph.higher[root], *last = graph.indices + graph.offsets[root + 1];
  if (first == last) return 0;
  for (const int32_t* v = first; v < last; ++v) marks[*v] = 1;
  uint64_t found = 0;
  for (int64_t entry = graph.offsets[root]; entry < graph.higher[root]; ++entry) {
    const int32_t* end = graph.indices + graph.offsets[graph.indices[entry] + 1];
    for (const int32_t* v = graph.indices + graph.opposite(entry) + 1; v < end; ++v) found += marks[*v];
  }
  for (const int32_t* v = first; v < last; ++v) marks[*v] = 0;
  return found;
}

uint64_t count_for_row(const RankedView graph, int32_t root, uint32_t* table, uint32_t* per_entry) {
  const int64_t first = graph.offsets[root], higher = graph.higher[root], last = graph.offsets[root + 1];
  for (int64_t entry = first; entry < last; ++entry) table[graph.indices[entry]] = kMarked;
  for (int64_t entry = first; entry < higher; ++entry) {
    const int32_t lower = graph.indices[entry];
    const int32_t *self = graph.indices + graph.opposite(entry),
                  *end = graph.indices + graph.offsets[lower + 1];
    uint32_t found = 0;
    for (const int32_t* v = graph.indices + graph.higher[lower]; v < self; ++v) found += table[*v] & kMarked;
    for (const int32_t* v = self + 1; v < end; ++v) found += (table[*v] += kVisit) & kMarked;
    per_entry[entry] = found;
  }
  uint64_t at_middle = 0;
  for (int64_t entry = higher; entry < last; ++entry)
    at_middle += per_entry[entry] = table[graph.indices[entry]] / kVisit;
  for (int64_t entry = first; entry < last; ++entry) table[graph.indices[entry]] = 0;
  return at_middle;
}

void add_opposite_entries(cpu::Context& context, const RankedView graph, uint32_t* per_entry) {
  context.pool().for_ranges(graph.vertices, 1024, [&](int64_t begin, int64_t end, int) {
    for (int64_t v = begin; v < end; ++v) {
      for (int64_t entry = graph.higher[v]; entry < graph.offsets[v + 1]; ++entry)
        per_entry[entry] = per_entry[graph.opposite(entry)] += per_entry[entry];
    }
  });
}

}  // namespace

Wide count_triangles(cpu::Context& context, const CountTriangles& task) {
  const RankedView graph = task.graph.view();
  const Schedule& schedule = task.graph.triangles;
  uint32_t* per_entry = task.per_entry.data();
  context.zero_bytes(per_entry, task.per_entry.bytes());
  cpu::ThreadScratch<uint8_t> marks(context, graph.vertices);
  cpu::ThreadScratch<uint32_t> tables(context, graph.vertices);
  std::atomic<uint64_t> total = 0;
  cpu::for_roots(context, schedule, schedule.size(), task.on_progress,
                 [&](const int32_t* roots, int64_t count, int thread) {
                   uint64_t found = 0;
                   for (int64_t at = 0; at < count; ++at) {
                     found += per_entry ? count_for_row(graph, roots[at], tables.of(thread), per_entry)
                                        : count_at_middle(graph, roots[at], marks.of(thread));
                   }
                   total += found;
                 });
  if (per_entry) add_opposite_entries(context, graph, per_entry);
  return {total, 0};
}

}  // namespace weft
