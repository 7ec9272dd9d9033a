// The few instructions that a tensor-core pipeline needs, each with its stand-in for Turing.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>

namespace weft::cuda {

__device__ __forceinline__ uint32_t shared_address(const void* pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

// Starts copying a value of 4 or 16 bytes to shared memory, or zeros when `key` is negative. Only 16
// bytes can go past the first-level cache.
template <bool Cached = true, class T>
__device__ __forceinline__ void copy_async(T* shared, const T* global, int32_t key) {
#if __CUDA_ARCH__ >= 800
  if constexpr (Cached) {
    asm volatile("{ .reg .pred p; setp.lt.s32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], %3, p; }"
                 :
                 : "r"(shared_address(shared)), "l"(global), "r"(key), "n"(sizeof(T))
                 : "memory");
  } else {
    asm volatile("{ .reg .pred p; setp.lt.s32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], %3, p; }"
                 :
                 : "r"(shared_address(shared)), "l"(global), "r"(key), "n"(sizeof(T))
                 : "memory");
  }
#else
  *shared = key < 0 ? T{} : *global;
#endif
}

// Waits for all of this thread's copies.
__device__ __forceinline__ void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// Four blocks of 8 lines by 8 terms of float16. Lane 4g + t holds the terms 2t and 2t + 1 of each one's line
// g.
struct Fragment {
  uint32_t words[4];
};

// Memory holds a line a row. Lane 8n + i points at the line i of block n.
__device__ __forceinline__ Fragment load_fragment(const void* shared) {
  Fragment f;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(f.words[0]), "=r"(f.words[1]), "=r"(f.words[2]), "=r"(f.words[3])
               : "r"(shared_address(shared))
               : "memory");
  return f;
}

// Memory holds a term a row. Lane 8n + i points at the term i of block n.
__device__ __forceinline__ Fragment load_transposed(const void* shared) {
  Fragment f;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(f.words[0]), "=r"(f.words[1]), "=r"(f.words[2]), "=r"(f.words[3])
               : "r"(shared_address(shared))
               : "memory");
  return f;
}

// sums += a · bᵀ over 8 terms, where a has lines 0–7 in `upper` and 8–15 in `lower`.
__device__ __forceinline__ void multiply_add(float (&sums)[4], uint32_t upper, uint32_t lower, uint32_t b) {
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(upper), "r"(lower), "r"(b));
}

// sums += a · bᵀ over 16 terms. The blocks of a are lines 0–7 and 8–15 of the low terms, then of the high
// ones. Lane 4g + t gets the columns 2t and 2t + 1 of row g, then of row g + 8.
__device__ __forceinline__ void multiply_add(float (&sums)[4], const Fragment& a, uint32_t b_low,
                                             uint32_t b_high) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, "
      "%1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.words[0]), "r"(a.words[1]), "r"(a.words[2]), "r"(a.words[3]), "r"(b_low), "r"(b_high));
#else
  multiply_add(sums, a.words[0], a.words[1], b_low);
  multiply_add(sums, a.words[2], a.words[3], b_high);
#endif
}

// Unlike rsqrtf, it spends nothing on denormal numbers.
__device__ __forceinline__ float inverse_root(float value) {
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

__device__ __forceinline__ uint32_t round_pair(float low, float high) {
  const __half2 pair = __floats2half2_rn(low, high);
  return *reinterpret_cast<const uint32_t*>(&pair);
}

__device__ __forceinline__ uint32_t transpose_block(uint32_t block) {
  uint32_t turned;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(turned) : "r"(block));
  return turned;
}

__device__ __forceinline__ uint32_t multiply_pairs(uint32_t a, uint32_t b) {
  uint32_t product;
  asm("mul.f16x2 %0, %1, %2;" : "=r"(product) : "r"(a), "r"(b));
  return product;
}

}  // namespace weft::cuda
