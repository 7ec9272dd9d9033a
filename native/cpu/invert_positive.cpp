#include <cmath>
#include <vector>

#include "core/linear/sweep.h"
#include "cpu/on_threads.h"
#include "cpu/simd/linear_kernels.h"
#include "cpu/simd_ranges.h"

namespace weft {
namespace {

using linear::kPackedTile, linear::kPitch, linear::kTile, linear::Sweep;

struct Sweeper : cpu::OnThreads {
  // Elimination in place: left of the diagonal, a row becomes that of L⁻¹ but for its scale.
  void factor(const Sweep& sweep) const {
    std::vector<double> cells(kTile * kTile);
    for (int at = 0; at < kTile * kTile; ++at) cells[at] = sweep.pivot_cell(at / kTile, at % kTile);
    for (int step = 0; step < kTile; ++step) {
      double* const line = &cells[step * kTile];
      const double pivot = std::exchange(line[step], 1), scale = 1 / std::sqrt(pivot);
      for (int row = step + 1; row < kTile; ++row) {
        double* const target = &cells[row * kTile];
        const double ratio = std::exchange(target[step], 0) / pivot;
        for (int column = 0; column < kTile; ++column) target[column] -= ratio * line[column];
      }
      for (int column = 0; column < kTile; ++column)
        sweep.root[column * kPitch + step] = column <= step ? static_cast<float>(scale * line[column]) : 0;
    }
  }

  void halve(const Sweep& sweep) const {
    cpu::for_simd_ranges(context, sweep.tiles(), 1, [&](auto isa, int64_t tile, int64_t, int) {
      cpu::multiply_packed<isa()>(sweep.root, sweep.rows + tile * kPackedTile,
                                  sweep.halves + tile * kPackedTile, kPitch, false);
    });
  }

  // The longest row of tiles goes first.
  void update(const Sweep& sweep) const {
    cpu::for_simd_ranges(context, sweep.tiles(), 1, [&](auto isa, int64_t task, int64_t, int) {
      const int64_t down = sweep.tiles() - 1 - task;
      for (int64_t across = 0; across <= down; ++across)
        cpu::multiply_packed<isa()>(sweep.halves + down * kPackedTile, sweep.halves + across * kPackedTile,
                                    sweep.matrix + (down * sweep.size + across) * kTile, sweep.size, true);
    });
  }
};

}  // namespace

void invert_positive(cpu::Context& context, const Inversion& request) {
  linear::invert_positive(Sweeper{{context}}, request);
}

}  // namespace weft
