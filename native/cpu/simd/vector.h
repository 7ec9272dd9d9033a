// The widest float vector of the instruction set being compiled.
#pragma once

#include "core/prefetch.h"
#include "cpu/isa.h"

#if defined(WEFT_X86)
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

namespace weft::cpu {
namespace {

#if defined(__AVX512F__)

constexpr int kLanes = 16;
using Floats = __m512;
inline Floats load(const float* from) { return _mm512_loadu_ps(from); }
inline void store(float* to, Floats value) { _mm512_storeu_ps(to, value); }
inline Floats splat(float value) { return _mm512_set1_ps(value); }
inline Floats add(Floats a, Floats b) { return _mm512_add_ps(a, b); }
inline Floats multiply(Floats a, Floats b) { return _mm512_mul_ps(a, b); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
inline bool any_greater(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ) != 0; }
// The masked extracts avoid the undefined operand that GCC 12 warns of in the plain ones.
inline __m256 halve(Floats v) {
  return _mm256_add_ps(_mm512_maskz_extractf32x8_ps(0xff, v, 0), _mm512_maskz_extractf32x8_ps(0xff, v, 1));
}

#elif defined(__AVX2__)

constexpr int kLanes = 8;
using Floats = __m256;
inline Floats load(const float* from) { return _mm256_loadu_ps(from); }
inline void store(float* to, Floats value) { _mm256_storeu_ps(to, value); }
inline Floats splat(float value) { return _mm256_set1_ps(value); }
inline Floats add(Floats a, Floats b) { return _mm256_add_ps(a, b); }
inline Floats multiply(Floats a, Floats b) { return _mm256_mul_ps(a, b); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
inline bool any_greater(Floats a, Floats b) {
  return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GT_OQ)) != 0;
}

#elif defined(WEFT_X86)

constexpr int kLanes = 4;
using Floats = __m128;
inline Floats load(const float* from) { return _mm_loadu_ps(from); }
inline void store(float* to, Floats value) { _mm_storeu_ps(to, value); }
inline Floats splat(float value) { return _mm_set1_ps(value); }
inline Floats add(Floats a, Floats b) { return _mm_add_ps(a, b); }
inline Floats multiply(Floats a, Floats b) { return _mm_mul_ps(a, b); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm_add_ps(_mm_mul_ps(a, b), c); }
inline bool any_greater(Floats a, Floats b) { return _mm_movemask_ps(_mm_cmpgt_ps(a, b)) != 0; }

#else

constexpr int kLanes = 4;
using Floats = float32x4_t;
inline Floats load(const float* from) { return vld1q_f32(from); }
inline void store(float* to, Floats value) { vst1q_f32(to, value); }
inline Floats splat(float value) { return vdupq_n_f32(value); }
inline Floats add(Floats a, Floats b) { return vaddq_f32(a, b); }
inline Floats multiply(Floats a, Floats b) { return vmulq_f32(a, b); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
inline bool any_greater(Floats a, Floats b) { return vmaxvq_u32(vcgtq_f32(a, b)) != 0; }
inline float sum_lanes(Floats v) { return vaddvq_f32(v); }

#endif

#if defined(WEFT_X86)
inline float sum_lanes(__m128 v) {
  v = _mm_add_ps(v, _mm_movehl_ps(v, v));
  return _mm_cvtss_f32(_mm_add_ss(v, _mm_shuffle_ps(v, v, 1)));
}
#endif
#if defined(__AVX2__)
inline float sum_lanes(__m256 v) {
  return sum_lanes(_mm_add_ps(_mm256_castps256_ps128(v), _mm256_extractf128_ps(v, 1)));
}
#endif
#if defined(__AVX512F__)
inline float sum_lanes(__m512 v) { return sum_lanes(halve(v)); }
#endif

}  // namespace
}  // namespace weft::cpu
