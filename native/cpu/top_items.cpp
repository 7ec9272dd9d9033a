#include <algorithm>
#include <limits>

#include "cpu/simd/als_kernels.h"
#include "cpu/simd_ranges.h"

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
  const int width = context.with_isa([](auto isa) { return cpu::kTopItemsOf<isa()>; });
  const Array<float> panels = pack_panels(context, request.model, width);
  cpu::for_simd_ranges(context, request.count, cpu::kTopUsers,
                       [&](auto isa, int64_t begin, int64_t end, int) {
                         cpu::rank_items<isa()>(request, panels.data(), static_cast<int32_t>(begin),
                                                static_cast<int32_t>(end));
                       });
}

}  // namespace weft
