#pragma once

#include "core/search/search.h"

namespace weft {

// What each backend brings to the search of core/search: bitmaps of a graph's longest rows, and its workers.
const search::RowBitmaps& row_bitmaps(cpu::Context& context, const Csr& graph);
const search::RowBitmaps& row_bitmaps(cuda::Context& context, const Csr& graph);

search::Crew search_crew(cpu::Context& context, const search::PlanCounts& plan);
search::Crew search_crew(cuda::Context& context, const search::PlanCounts& plan);

}  // namespace weft
