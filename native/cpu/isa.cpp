#include "cpu/isa.h"

#if defined(WEFT_X86) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace weft::cpu {

Isa widest_isa() {
#if !defined(WEFT_X86)
  return Isa::baseline;
#elif defined(_MSC_VER)
  const auto has = [](unsigned long long bits, unsigned long long wanted) {
    return (bits & wanted) == wanted;
  };
  int basic[4], extended[4];
  __cpuid(basic, 1);
  __cpuidex(extended, 7, 0);
  constexpr unsigned kFmaAndXsave = 1u << 12 | 1u << 27, kAvx2AndBmi = 1u << 3 | 1u << 5 | 1u << 8;
  constexpr unsigned kAvx512 = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31;
  if (!has(basic[2], kFmaAndXsave) || !has(extended[1], kAvx2AndBmi) || !has(_xgetbv(0), 0x6))
    return Isa::baseline;
  return has(extended[1], kAvx512) && has(_xgetbv(0), 0xe6) ? Isa::avx512 : Isa::avx2;
#else
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) {
    return Isa::baseline;
  }
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return avx512 ? Isa::avx512 : Isa::avx2;
#endif
}

}  // namespace weft::cpu
