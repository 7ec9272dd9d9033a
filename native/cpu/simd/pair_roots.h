#pragma once

#include "core/counting/pair_walk.h"
#include "cpu/isa.h"

namespace weft::cpu {

template <Isa>
PairSums sum_pair_roots(const ThreadPool& pool, const SumPairs& task, PairScratch scratch,
                        const int32_t* roots, int64_t count);

}  // namespace weft::cpu
