#pragma once

#include "core/ops/linear.h"
#include "cpu/isa.h"

namespace weft::cpu {

// Of two packed tiles: result = leftᵀ·right, or with `subtracts`, result −= that.
template <Isa isa>
void multiply_packed(const float* left, const float* right, float* result, int64_t stride, bool subtracts);

// The columns [first, last) of a range of the rows.
template <Isa isa>
void multiply_strip(const DenseRowProduct& request, int64_t begin, int64_t end, int64_t first, int64_t last);

}  // namespace weft::cpu
