// Runs the steps of core/sampling on the thread pool.
#include "core/sampling/draw.h"
#include "core/sampling/relabel.h"
#include "core/sampling/slice.h"
#include "cpu/context.h"

namespace weft {
namespace {

struct OnThreads {
  cpu::Context& context;

  template <class Step>
  void each(int64_t count, const Step& step) const {
    context.pool().for_ranges(count, 1 << 12, [&](int64_t begin, int64_t end, int) {
      for (int64_t at = begin; at < end; ++at) step(at);
    });
  }

  void prefix_sums(const Array<int64_t>& counts) const { counts_to_offsets(counts); }
};

}  // namespace

void slice_by_type(cpu::Context& context, const Slicing& task) {
  sampling::slice_by_type(OnThreads{context}, task);
}

DrawnEdges draw_edges(cpu::Context& context, const Draw& task) {
  return sampling::draw_edges(OnThreads{context}, task);
}

Array<int32_t> relabel(cpu::Context& context, const Relabelling& task) {
  return sampling::relabel(OnThreads{context}, task);
}

}  // namespace weft
