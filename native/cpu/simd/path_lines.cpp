#include "cpu/simd/path_lines.h"

#include <cstring>

#include "cpu/simd/vector.h"

namespace weft::cpu {
namespace {

// Left to itself, the compiler adds half of the lanes one by one.
#if defined(__AVX512F__)
using Doubles = __m512d;
Doubles plus(Doubles sum, const double* from) { return _mm512_add_pd(sum, _mm512_load_pd(from)); }
#elif defined(__AVX2__)
using Doubles = __m256d;
Doubles plus(Doubles sum, const double* from) { return _mm256_add_pd(sum, _mm256_load_pd(from)); }
#elif defined(WEFT_X86)
using Doubles = __m128d;
Doubles plus(Doubles sum, const double* from) { return _mm_add_pd(sum, _mm_load_pd(from)); }
#else
using Doubles = float64x2_t;
Doubles plus(Doubles sum, const double* from) { return vaddq_f64(sum, vld1q_f64(from)); }
#endif

constexpr int kVectors = sizeof(PathLine) / sizeof(Doubles);

}  // namespace

template <Isa isa>
void sum_neighbours(CsrView graph, const Visit* visits, int64_t count, const PathLine* table,
                    PathLine* sums) {
  for (int64_t at = 0; at < count; ++at) {
    const int32_t* next = graph.indices + graph.offsets[visits[at].vertex];
    const int32_t* last = graph.indices + graph.offsets[visits[at].vertex + 1];
    Doubles sum[kVectors] = {};
    for (; next < last; ++next) {
      for (int v = 0; v < kVectors; ++v)
        sum[v] = plus(sum[v], table[*next].lanes + v * kPathLanes / kVectors);
    }
    std::memcpy(sums + at, sum, sizeof sum);
  }
}

template void sum_neighbours<kCompiledIsa>(CsrView, const Visit*, int64_t, const PathLine*, PathLine*);

}  // namespace weft::cpu
