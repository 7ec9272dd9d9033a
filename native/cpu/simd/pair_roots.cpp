#include "cpu/simd/pair_roots.h"

#include "cpu/simd/bits.h"

namespace weft::cpu {
namespace {

struct OneThread {
  static constexpr int kLanes = 1;
  const ThreadPool* pool;

  int group() const { return 0; }
  int groups() const { return 1; }
  int lane() const { return 0; }
  void sync_group() const {}
  void poll() const {
    if (pool->cancelled()) pool->throw_if_cancelled();
  }
  uint32_t increment(uint32_t& counter) const { return counter++; }
  void set_bit(uint64_t* bitmap, int32_t bit) const { bitmap[bit / 64] |= uint64_t{1} << bit % 64; }
  int count_bits(uint64_t word) const { return cpu::count_bits(word); }
};

}  // namespace

template <Isa>
PairSums sum_pair_roots(const ThreadPool& pool, const SumPairs& task, PairScratch scratch,
                        const int32_t* roots, int64_t count) {
  PairSums sums;
  for (int64_t at = 0; at < count; ++at) {
    const PairWalk walk(OneThread{&pool}, task.graph.view(), task.triangles.data(), task.adjacent_only,
                        scratch, roots[at]);
    for (int phase = 0; phase < kPairPhases; ++phase) walk.run(static_cast<PairPhase>(phase), sums);
  }
  return sums;
}

template PairSums sum_pair_roots<kCompiledIsa>(const ThreadPool&, const SumPairs&, PairScratch,
                                               const int32_t*, int64_t);

}  // namespace weft::cpu
