#pragma once

#include "core/layout/forces.h"
#include "cpu/isa.h"

namespace weft::cpu {

// The step of each leaf in the range.
template <Isa isa>
void push_leaves(const layout::Push& step, int64_t begin, int64_t end);

}  // namespace weft::cpu
