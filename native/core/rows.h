#pragma once

#include "core/csr.h"

namespace weft {

// All of `check_csr` that needs only the offsets, which the host has on any device.
void check_offsets(const Csr& matrix);

// The first of the longest, or -1 when there are no rows.
int32_t longest_row(const Csr& matrix);

}  // namespace weft
