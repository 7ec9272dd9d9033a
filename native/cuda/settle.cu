// Runs the steps of core/layout with one thread for each index.
#include <cub/device/device_radix_sort.cuh>

#include "core/layout/settle.h"
#include "cuda/on_card.cuh"

namespace weft {
namespace cuda {
namespace {

struct LayoutOnCard {
  Context& context;

  template <class Step>
  void each(int64_t count, int64_t /*grain*/, const Step& step) const {
    OnCard{context}.each(count, step);
  }

  void push(const layout::Push& step) const { OnCard{context}.each(step.tree.vertices, step); }

  void sort(const Array<uint64_t>& keys) const {
    const Array<uint64_t> sorted = context.allocate<uint64_t>(keys.size());
    run_cub(context, [&](void* scratch, size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(), sorted.data(),
                                            static_cast<int>(keys.size()), 32, 64, context.stream());
    });
    context.copy_bytes(keys.data(), sorted.data(), keys.bytes());
  }
};

}  // namespace
}  // namespace cuda

void settle(cuda::Context& context, const Settling& task) {
  layout::settle_with(cuda::LayoutOnCard{context}, task);
}

}  // namespace weft
