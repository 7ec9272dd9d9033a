// A matrix that kernels read at random, such as a graph to search or to sample from. It goes to the device if
// there is room. If not, it stays in host memory, pinned, and kernels fetch the rows that they come to.
#pragma once

#include "core/scale/team.h"
#include "core/search/search.h"

namespace weft::scale {

// `reserve_bytes` of the device are left for other things.
Csr place_csr(Context& context, const Csr& host, int64_t reserve_bytes);

bool is_remote(const Csr& placed);

// Whether `place_csr` made it, on a device that has partners.
bool can_be_shared(const Csr& placed);
// The same matrix on a member of that team, placed there at first use.
const Csr& placed_on(int member, Context& context, const Csr& placed);

// Copies of a remote matrix's longest rows, in half of the device's spare memory. Others need none.
const search::HotRows& hot_rows(Context& context, const Csr& placed);

}  // namespace weft::scale
