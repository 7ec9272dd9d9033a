#pragma once

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace weft {

// Starts to bring the address's cache line in. The address need not be valid.
inline void prefetch(const void* address) {
#ifndef _MSC_VER
  __builtin_prefetch(address);
  // Otherwise GCC takes a function that only prefetches for one with no effect, and drops its calls.
  asm volatile("");
#elif defined(_M_ARM64)
  __prefetch(address);
#else
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

}  // namespace weft
