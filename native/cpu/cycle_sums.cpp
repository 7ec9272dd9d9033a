// Each thread counts a root's wedges in a table with a cell for every vertex: see core/ops/cycle_sums.h.
#include "core/ops/cycle_sums.h"

#include <cstring>
#include <span>

#include "core/atomic.h"
#include "cpu/root_loop.h"

namespace weft {
namespace {

class RootCycles {
 public:
  // `wedges` is all zero before and after. `ends` has room for every vertex.
  RootCycles(const SumCycles& task, int32_t root, uint32_t* wedges, int32_t* ends)
      : task_(task), graph_(task.graph.view()), root_(root), wedges_(wedges), ends_(ends) {}

  void add_to(CycleSums& totals) {
    int64_t count = 0;
    for (int64_t entry = first(); entry < last(); ++entry) count += graph_.mirror[entry];
    // Clearing the whole table is quicker than listing the ends, once wedges are this common.
    const bool sweep = !task_.five_cycles && !task_.at_vertex && count > root_ / 16;
    sweep ? count_wedges<false>(totals) : count_wedges<true>(totals);
    if (task_.triangles) weigh_wedges(totals);
    if (task_.five_cycles) join_ends(totals);
    if (task_.at_vertex) credit_vertices();
    if (sweep) std::memset(wedges_, 0, sizeof(uint32_t) * root_);
    for (int32_t at = 0; at < end_count_; ++at) wedges_[ends_[at]] = 0;
  }

 private:
  int64_t first() const { return graph_.offsets[root_]; }
  int64_t last() const { return graph_.higher[root_]; }

  template <bool kListEnds>
  void count_wedges(CycleSums& totals) {
    int32_t listed = 0;
    for (int64_t entry = first(); entry < last(); ++entry) {
      const int32_t* row = graph_.indices + graph_.offsets[graph_.indices[entry]];
      uint64_t cycles = 0;
      for (const int32_t* stop = row + graph_.mirror[entry]; row < stop; ++row) {
        const int32_t end = *row;
        const uint32_t earlier = wedges_[end]++;
        cycles += earlier;
        if constexpr (kListEnds) {
          ends_[listed] = end;
          listed += earlier == 0;
        }
      }
      totals.sums[CycleSums::cycle4].add(cycles);
    }
    end_count_ = listed;
  }

  void weigh_wedges(CycleSums& totals) const {
    const RankedView graph = graph_;
    const uint32_t* triangles = task_.triangles.data();
    CycleSums sums = totals;
    for (int64_t entry = first(); entry < last(); ++entry) {
      const int32_t middle = graph.indices[entry];
      const uint64_t root_degree = graph.degree(root_), middle_degree = graph.degree(middle);
      for (int64_t onward = graph.offsets[middle], stop = graph.opposite(entry); onward < stop; ++onward) {
        const int32_t end = graph.indices[onward];
        sums.add_wedge(wedges_[end] - 1, root_degree, middle_degree, graph.degree(end),
                       uint64_t{triangles[entry]} + triangles[onward]);
      }
    }
    totals = sums;
  }

  void credit_vertices() const {
    uint64_t own = 0;
    for (int32_t at = 0; at < end_count_; ++at) {
      const uint64_t cycles = pairs_of(wedges_[ends_[at]]);
      if (cycles > 0) add_shared(&task_.at_vertex[ends_[at]], cycles);
      own += cycles;
    }
    if (own == 0) return;
    add_shared(&task_.at_vertex[root_], own);
    for (int64_t entry = first(); entry < last(); ++entry) {
      const int32_t middle = graph_.indices[entry];
      uint64_t cycles = 0;
      for (const int32_t end : std::span(graph_.indices + graph_.offsets[middle], graph_.mirror[entry]))
        cycles += wedges_[end] - 1;
      add_shared(&task_.at_vertex[middle], cycles);
    }
  }

  void join_ends(CycleSums& totals) const {
    for (int32_t at = 0; at < end_count_; ++at) {
      const int32_t end = ends_[at];
      const int32_t* stop = graph_.indices + graph_.offsets[end + 1];
      uint64_t onward = 0;
      for (const int32_t* v = graph_.indices + graph_.higher[end]; v < stop && *v < root_; ++v)
        onward += wedges_[*v];
      totals.add_end(wedges_[end], onward);
    }
    for (int64_t entry = first(); entry < last(); ++entry)
      totals.add_middle(wedges_[graph_.indices[entry]], last() - first());
  }

  const SumCycles& task_;
  const RankedView graph_;
  const int32_t root_;
  uint32_t* const wedges_;
  int32_t* const ends_;
  int32_t end_count_ = 0;
};

}  // namespace

CycleSums sum_cycles(cpu::Context& context, const SumCycles& task) {
  const Schedule& schedule = task.graph.cycles;
  cpu::ThreadScratch<uint32_t> wedges(context, task.graph.vertices);
  cpu::ThreadScratch<int32_t> ends(context, task.graph.vertices);
  cpu::SharedSums<CycleSums> shared;
  cpu::for_roots(context, schedule, schedule.size(), task.on_progress,
                 [&](const int32_t* roots, int64_t count, int thread) {
                   CycleSums part;
                   for (int64_t at = 0; at < count; ++at)
                     RootCycles(task, roots[at], wedges.of(thread), ends.of(thread)).add_to(part);
                   shared.add(part);
                 });
  return shared.total();
}

}  // namespace weft
