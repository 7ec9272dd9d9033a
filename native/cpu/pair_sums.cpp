// Each thread takes whole roots: see core/counting/pair_walk.h.
#include "core/ops/pair_sums.h"

#include "cpu/root_loop.h"
#include "cpu/simd/pair_roots.h"

namespace weft {

PairSums sum_pairs(cpu::Context& context, const SumPairs& task) {
  const Schedule& schedule = task.graph.pairs;
  const PairMemory layout(task.graph, 1);
  cpu::ThreadScratch<uint64_t> words(context, layout.words_per_team());
  cpu::SharedSums<PairSums> shared;
  cpu::for_roots(context, schedule, schedule.size(), task.on_progress,
                 [&](const int32_t* roots, int64_t count, int thread) {
                   PairMemory memory = layout;
                   memory.words = words.of(thread);
                   shared.add(context.with_isa([&](auto isa) {
                     return cpu::sum_pair_roots<isa()>(context.pool(), task, memory.of_team(0), roots, count);
                   }));
                 });
  return shared.total();
}

}  // namespace weft
