// Runs the steps of core/sampling with one thread for each index.
#include "core/sampling/draw.h"
#include "core/sampling/relabel.h"
#include "core/sampling/slice.h"
#include "cuda/on_card.cuh"

namespace weft {

void slice_by_type(cuda::Context& context, const Slicing& task) {
  sampling::slice_by_type(cuda::OnCard{context}, task);
}

DrawnEdges draw_edges(cuda::Context& context, const Draw& task) {
  return sampling::draw_edges(cuda::OnCard{context}, task);
}

Array<int32_t> relabel(cuda::Context& context, const Relabelling& task) {
  return sampling::relabel(cuda::OnCard{context}, task);
}

}  // namespace weft
