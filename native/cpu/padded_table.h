#pragma once

#include <algorithm>

#include "cpu/context.h"
#include "cpu/simd/als_kernels.h"

namespace weft::cpu {

// A factor table with its rows padded to whole vectors. It is copied only when it has to be.
class PaddedFactors {
 public:
  // `with_one` adds the coordinate that a bias multiplies.
  PaddedFactors(Context& context, const float* table, int64_t rows, int factors, bool with_one)
      : table_{table,
               round_up(factors + with_one, context.with_isa([](auto isa) { return kLanesOf<isa()>; }))} {
    if (table_.width == factors) return;
    copy_ = context.allocate<float>(rows * table_.width);
    table_.data = copy_.data();
    context.pool().for_ranges(rows, 4096, [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin; row < end; ++row) {
        float* padding = std::copy_n(table + row * factors, factors, &copy_[row * table_.width]);
        std::fill_n(padding, table_.width - factors, 0.f);
        if (with_one) *padding = 1;
      }
    });
  }

  PaddedTable table() const { return table_; }
  int width() const { return table_.width; }

 private:
  PaddedTable table_;
  Array<float> copy_;
};

}  // namespace weft::cpu
