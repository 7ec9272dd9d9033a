#pragma once

#include "core/context.h"
#include "core/csr.h"

namespace weft {

// Stable, so each row of the result has its columns in ascending order.
Csr transpose(cpu::Context& context, const Csr& matrix);
Csr transpose(cuda::Context& context, const Csr& matrix);

}  // namespace weft
