// Each row is solved whole by one thread, so the result is the same on any number of them.
#include <vector>

#include "cpu/padded_table.h"
#include "cpu/simd_ranges.h"

namespace weft {
namespace {

struct RowRange {
  int32_t begin, end;
  int64_t cost;
};

// Ranges of about equal cost, the dearest first, so that a hub does not start last.
std::vector<RowRange> plan_ranges(const SolveRows& problem, int width) {
  const bool exact = problem.solver == Solver::exact;
  const int64_t per_entry = int64_t{width} * (exact ? width / 4 + 1 : problem.cg_steps + 1);
  const int64_t wanted = int64_t{1} << 21;
  std::vector<RowRange> ranges;
  for (int32_t row = problem.begin; row < problem.end; ++row) {
    if (ranges.empty() || ranges.back().cost >= wanted) ranges.push_back({row, row, 0});
    ranges.back().end = row + 1;
    ranges.back().cost += (problem.matrix.length(row) + width / 2) * per_entry;
  }
  std::stable_sort(ranges.begin(), ranges.end(), [&](const RowRange& a, const RowRange& b) {
    return a.cost / (4 * wanted) > b.cost / (4 * wanted);
  });
  return ranges;
}

}  // namespace

Precision solve_rows(cpu::Context& context, const Csr& matrix, const SolveRows& problem) {
  const cpu::PaddedFactors fixed(context, problem.fixed.factors, matrix.columns, problem.factors,
                                 problem.fixed.biases != nullptr);
  const int width = fixed.width();
  const Array<float> base = problem.objective.implicit() ? host_array<float>(width * width) : Array<float>();
  for (int row = 0; base && row < problem.factors; ++row) {
    std::copy_n(problem.objective.gram + row * problem.factors, problem.factors, &base[row * width]);
  }
  const int64_t scratch_size = round_up<int64_t>(cpu::solve_scratch(width), 32);
  const Array<float> scratch = host_array<float>(scratch_size * context.pool().size());
  const std::vector<RowRange> ranges = plan_ranges(problem, width);
  cpu::for_simd_ranges(context, std::ssize(ranges), 1, [&](auto isa, int64_t at, int64_t, int thread) {
    for (int32_t row = ranges[at].begin; row < ranges[at].end; ++row) {
      cpu::solve_row<isa()>(problem, fixed.table(), base.data(), row, &scratch[thread * scratch_size]);
    }
  });
  return Precision::float32;
}

}  // namespace weft
