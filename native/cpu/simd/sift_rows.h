#pragma once

#include "core/timelines/sieve.h"
#include "cpu/isa.h"

namespace weft::cpu {

// Sets the bit of each row that passes. `begin` is the first of a word.
template <Isa>
void sift_rows(const timelines::Sieve& sieve, int64_t begin, int64_t end, uint32_t* marks);

}  // namespace weft::cpu
