// The files in cpu/simd are compiled once for each instruction set. Each defines function templates on `Isa`
// and instantiates them for `kCompiledIsa`; callers pick one with Context::with_isa. Keep every other
// function in those files in an unnamed namespace and stay clear of standard containers there: the linker
// keeps one copy of a shared inline function, and that copy must run on any processor.
#pragma once

#include <string_view>

namespace weft::cpu {

enum class Isa { baseline, avx2, avx512 };
inline constexpr std::string_view kIsaNames[] = {"baseline", "avx2", "avx512"};

// The widest set that this processor and its operating system support.
Isa widest_isa();

#ifdef WEFT_ISA
constexpr Isa kCompiledIsa = Isa::WEFT_ISA;
#endif

}  // namespace weft::cpu
