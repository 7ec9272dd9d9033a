// Runs the steps of core/sampling on the thread pool.
#include "core/sampling/draw.h"
#include "core/sampling/relabel.h"
#include "core/sampling/slice.h"
#include "cpu/on_threads.h"

namespace weft {

void slice_by_type(cpu::Context& context, const Slicing& task) {
  sampling::slice_by_type(cpu::OnThreads{context}, task);
}

DrawnEdges draw_edges(cpu::Context& context, const Draw& task) {
  return sampling::draw_edges(cpu::OnThreads{context}, task);
}

Array<int32_t> relabel(cpu::Context& context, const Relabelling& task) {
  return sampling::relabel(cpu::OnThreads{context}, task);
}

}  // namespace weft
