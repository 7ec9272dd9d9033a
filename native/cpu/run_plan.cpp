#include "cpu/run_plan.h"

#include "core/ops/run_plan.h"
#include "cpu/context.h"

namespace weft {
namespace {

constexpr int64_t kBitmapBytes = int64_t{128} << 20;
constexpr int64_t kArenaBytes = int64_t{1} << 30;

void run_threads(Context& device, const search::Slice& slice) {
  auto& context = static_cast<cpu::Context&>(device);
  context.pool().for_ranges(slice.workers, 1, [&](int64_t number, int64_t, int) {
    context.with_isa([&](auto isa) { cpu::run_worker<isa()>(slice, number); });
  });
}

}  // namespace

const search::RowBitmaps& row_bitmaps(cpu::Context& context, const Csr& graph) {
  const int64_t words = divide_up<int64_t>(graph.columns, 32);
  const auto fill = [&](const Array<int32_t>& rows, uint32_t* bitmaps) {
    context.pool().for_ranges(rows.size(), 64, [&](int64_t begin, int64_t end, int) {
      for (int64_t at = begin; at < end; ++at) {
        for (const int32_t vertex :
             std::span(graph.indices.data() + graph.offsets[rows[at]], graph.length(rows[at])))
          bitmaps[at * words + (vertex >> 5)] |= 1u << (vertex & 31);
      }
    });
  };
  return graph.derived<search::RowBitmaps>(
      [&] { return search::make_bitmaps(context, graph, context.affordable(kBitmapBytes, 3), fill); });
}

search::Crew search_crew(cpu::Context& context, const search::PlanCounts&) {
  return {context.pool().size(), context.affordable(kArenaBytes, 3), 1, run_threads};
}

}  // namespace weft
