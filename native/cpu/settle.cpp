// Runs the steps of core/layout on the thread pool.
#include "core/layout/settle.h"

#include "cpu/simd/layout_forces.h"
#include "cpu/simd_ranges.h"

namespace weft {
namespace {

struct LayoutOnThreads {
  cpu::Context& context;

  template <class Step>
  void each(int64_t count, int64_t grain, const Step& step) const {
    context.pool().for_ranges(count, grain, [&](int64_t begin, int64_t end, int) {
      for (int64_t at = begin; at < end; ++at) step(at);
    });
  }

  void each(int64_t count, int64_t grain, const layout::Pull& step) const {
    each(count, grain, [&](int64_t piece) { step.sum_in_lanes<16>(piece); });
  }

  void push(const layout::Push& step) const {
    cpu::for_simd_ranges(
        context, divide_up(step.tree.vertices, layout::kLeafSize), 32,
        [&](auto isa, int64_t begin, int64_t end, int) { cpu::push_leaves<isa()>(step, begin, end); });
  }

  // Few keys move far between two sorts, so the merges have little to do.
  void sort(const Array<uint64_t>& keys) const {
    constexpr int64_t kRun = 4096;
    uint64_t* data = keys.data();
    context.pool().for_ranges(keys.size(), kRun,
                              [&](int64_t begin, int64_t end, int) { std::sort(data + begin, data + end); });
    for (int64_t run = kRun; run < keys.size(); run *= 2) {
      context.pool().for_ranges(keys.size(), 2 * run, [&](int64_t begin, int64_t end, int) {
        std::inplace_merge(data + begin, data + std::min(begin + run, end), data + end);
      });
    }
  }
};

}  // namespace

void settle(cpu::Context& context, const Settling& task) {
  layout::settle_with(LayoutOnThreads{context}, task);
}

}  // namespace weft
