#pragma once

#include "core/host_memory.h"

namespace weft::cuda {

// Every device can read and write it, at the address that the host does.
Memory allocate_locked(size_t bytes);

// An immutable host array, at the address where the current device can read it.
Memory lock_in_place(const Memory& host, size_t bytes);

}  // namespace weft::cuda
