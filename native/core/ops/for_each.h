// The operations that do one small step for each index or each entry. A step is written once, for both
// devices.
#pragma once

#include <variant>

#include "core/ops/pool.h"
#include "core/steps/convert.h"
#include "core/steps/dense.h"
#include "core/steps/sparse.h"

namespace weft {

using IndexStep =
    std::variant<Elementwise, Fold, CopyBlock, Dropout, Adam, Convert, RowLength, FindOutside,
                 FindDifference<int32_t>, FindDifference<float>, AddTotals, TransposeWeights, JoinPieces>;
using EntryStep = std::variant<EntryRow, EntryPosition, DiagonalTerm, Broadcast, AddToCell>;

void for_each_index(cpu::Context& context, int64_t count, const IndexStep& step);
void for_each_index(cuda::Context& context, int64_t count, const IndexStep& step);

void for_each_entry(cpu::Context& context, const Csr& matrix, const EntryStep& step);
void for_each_entry(cuda::Context& context, const Csr& matrix, const EntryStep& step);

}  // namespace weft
