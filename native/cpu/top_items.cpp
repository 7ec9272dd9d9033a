#include <algorithm>
#include <limits>

#include "cpu/context.h"
#include "cpu/simd/als_kernels.h"

namespace weft {
namespace {

// The padding items get a bias of −∞, and so never make a list.
Array<float> pack_panels(cpu::Context& context, const Model& model, int width) {
  const int64_t panel_count = divide_up<int64_t>(model.item_count, width),
                panel_size = int64_t{model.factors + 1} * width;
  const Array<float> panels = host_array<float>(panel_count * panel_size);
  context.pool().for_ranges(panel_count * width, 4096, [&](int64_t begin, int64_t end, int) {
    for (int64_t item = begin; item < end; ++item) {
      float* column = &panels[item / width * panel_size + item % width];
      const bool real = item < model.item_count;
      for (int at = 0; real && at < model.factors; ++at)
        column[at * width] = model.items.factors[item * model.factors + at];
      column[model.factors * width] = !real                ? -std::numeric_limits<float>::infinity()
                                      : model.items.biases ? model.items.biases[item]
                                                           : 0;
    }
  });
  return panels;
}

}  // namespace

void top_items(cpu::Context& context, const TopItems& request) {
  context.with_isa([&](auto isa) {
    const Array<float> panels = pack_panels(context, request.model, cpu::kTopItemsOf<isa()>);
    context.pool().for_ranges(request.count, cpu::kTopUsers, [&](int64_t begin, int64_t end, int) {
      cpu::rank_items<isa()>(request, panels.data(), static_cast<int32_t>(begin), static_cast<int32_t>(end));
    });
  });
}

}  // namespace weft
