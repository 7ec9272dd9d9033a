// A row, and a strip of the effects' columns, is drawn whole by one thread, so the result is the same on any
// number.
#include <vector>

#include "cpu/simd/gibbs_kernels.h"
#include "cpu/simd_ranges.h"

namespace weft {
namespace {

// Calls `body(begin, end)` on ranges of a matrix's rows that each have about `wanted` entries, a row counting
// as `each`.
template <class Body>
void in_even_ranges(const CsrView& matrix, int64_t each, int64_t wanted, Body&& body) {
  for (int32_t begin = 0, end = 0; begin < matrix.rows; begin = end) {
    while (end < matrix.rows && matrix.offsets[end] - matrix.offsets[begin] + (end - begin) * each < wanted)
      ++end;
    body(begin, end);
  }
}

}  // namespace

void draw_rows(cpu::Context& context, const Csr& matrix, const DrawRows& problem) {
  const int factors = problem.factors;
  const int width = round_up(factors, context.with_isa([](auto isa) { return cpu::kLanesOf<isa()>; }));
  std::vector<float> spreads(factors + 1);
  for (int at = 0; at <= factors; ++at) spreads[at] = 1 / std::sqrt(problem.precisions[at]);
  const Array<float> table = context.allocate<float>(int64_t{matrix.columns} * width);
  const Array<cpu::ColumnTerms> terms = context.allocate<cpu::ColumnTerms>(matrix.columns);
  context.pool().for_ranges(matrix.columns, 4096, [&](int64_t begin, int64_t end, int) {
    for (int64_t column = begin; column < end; ++column) {
      const float* given = problem.fixed + column * problem.width();
      const float root_trust = std::sqrt(problem.fixed_trust[column]);
      terms[column] = {root_trust, given[factors]};
      float* line = &table[column * width];
      for (int at = 0; at < factors; ++at) line[at] = given[at] * spreads[at] * root_trust;
      std::fill(line + factors, line + width, 0.f);
    }
  });

  const cpu::Whitened fixed{{table.data(), width}, terms.data(), spreads.data()};
  const int64_t scratch_size = round_up<int64_t>(cpu::draw_scratch(width), 32);
  const Array<float> scratch = host_array<float>(scratch_size * context.pool().size());
  std::vector<int32_t> bounds{0};
  in_even_ranges(problem.matrix, width, 1 << 12, [&](int32_t, int32_t end) { bounds.push_back(end); });
  cpu::for_simd_ranges(context, std::ssize(bounds) - 1, 1, [&](auto isa, int64_t at, int64_t, int thread) {
    for (int32_t row = bounds[at]; row < bounds[at + 1]; ++row) {
      if (matrix.length(row) > 0) cpu::draw_row<isa()>(problem, fixed, row, &scratch[thread * scratch_size]);
    }
  });
}

void draw_effects(cpu::Context& context, const Csr& by_row, const Csr&, const DrawEffects& problem) {
  const int64_t rows = by_row.rows, strips = divide_up(problem.width, cpu::kStrip);
  const Array<float> copies = context.allocate<float>(strips * rows * cpu::kStrip);
  const int64_t grain = by_row.entries() < 1 << 13 ? strips : 1;
  cpu::for_simd_ranges(context, strips, grain, [&](auto isa, int64_t begin, int64_t end, int) {
    for (int64_t strip = begin; strip < end; ++strip) {
      const int first = static_cast<int>(strip) * cpu::kStrip,
                count = std::min(cpu::kStrip, problem.width - first);
      float *copy = &copies[strip * rows * cpu::kStrip], *given = problem.deviations + first;
      for (int64_t row = 0; row < rows; ++row) {
        std::fill_n(copy + row * cpu::kStrip, cpu::kStrip, 0.f);
        std::copy_n(given + row * problem.width, count, copy + row * cpu::kStrip);
      }
      in_even_ranges(problem.by_feature, cpu::kStrip, 1 << 20, [&](int32_t from, int32_t to) {
        context.throw_if_cancelled();
        cpu::scan_effects<isa()>(problem, first, copy, from, to);
      });
      for (int64_t row = 0; row < rows; ++row)
        std::copy_n(copy + row * cpu::kStrip, count, given + row * problem.width);
    }
  });
}

}  // namespace weft
