#pragma once

#include "core/search/slice.h"
#include "cpu/isa.h"

namespace weft::cpu {

// Works on the slice until it ends, as worker `number`.
template <Isa>
void run_worker(const search::Slice& slice, int64_t number);

}  // namespace weft::cpu
