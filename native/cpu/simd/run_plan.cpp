// Runs a plan with a thread for each worker: see core/search/worker.h. Vertices are looked up in a row's
// bitmap eight at a time. Where there is none, the two sorted lists are merged, or the longer one is
// bisected. Two dense rows are intersected 64 vertices at a time, which numbering by degree makes common.
#include "cpu/run_plan.h"

#include <atomic>
#include <chrono>
#include <cstring>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "core/search/worker.h"

namespace weft::cpu {
namespace {

using namespace search;
using Clock = std::chrono::steady_clock;

// In vertices scanned: about 20 µs.
constexpr int64_t kWorkBetweenPolls = 1 << 15;
constexpr int64_t kWorkOfStep = 32;
constexpr std::chrono::microseconds kLeastStint{300};
constexpr int32_t kLeafBatch = 16;
constexpr int32_t kMergeStride = 8;

template <class T>
std::atomic<T>& atomic(T& place) {
  static_assert(sizeof(std::atomic<T>) == sizeof(T) && std::atomic<T>::is_always_lock_free);
  return reinterpret_cast<std::atomic<T>&>(place);
}

uint32_t members_of_bitmap(const int32_t* items, int count, const uint32_t* bits) {
  uint32_t mask = 0;
#ifdef __AVX2__
  // The lanes past the end load vertex 0, and are dropped: that is cheaper than a loop of uncertain length.
  for (int at = 0; at < count; at += 8) {
    const __m256i inside =
        _mm256_cmpgt_epi32(_mm256_set1_epi32(count - at), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    const __m256i vertices = _mm256_maskload_epi32(items + at, inside);
    const __m256i words =
        _mm256_i32gather_epi32(reinterpret_cast<const int*>(bits), _mm256_srli_epi32(vertices, 5), 4);
    const __m256i on_top = _mm256_sllv_epi32(words, _mm256_andnot_si256(vertices, _mm256_set1_epi32(31)));
    mask |= static_cast<uint32_t>(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_and_si256(on_top, inside))))
            << at;
  }
#else
  for (int at = 0; at < count; ++at) mask |= bit_at(bits, items[at]) << at;
#endif
  return mask;
}

// How many of the vertices from `first` to `last` are in both bitmaps.
int32_t count_common(const uint32_t* a, const uint32_t* b, int32_t first, int32_t last) {
  const int32_t begin = first >> 5, end = (last >> 5) + 1;
  int32_t count = -count_bits(a[begin] & b[begin] & first_bits(first & 31)) -
                  count_bits(a[end - 1] & b[end - 1] & ~first_bits((last & 31) + 1));
  int32_t word = begin;
  for (; word + 2 <= end; word += 2) {
    uint64_t from_a, from_b;
    std::memcpy(&from_a, a + word, sizeof from_a);
    std::memcpy(&from_b, b + word, sizeof from_b);
    count += std::popcount(from_a & from_b);
  }
  return word < end ? count + count_bits(a[word] & b[word]) : count;
}

uint32_t members_of_list(const int32_t* items, int count, const List& whole) {
  const int32_t skipped = rank_in(whole, items[0]);
  const List list{whole.items + skipped, nullptr, whole.size - skipped};
  const bool long_way = list.size > 64 * count && list.items[64 * count] < items[count - 1];
  uint32_t mask = 0;
  if (long_way || list.size < kMergeStride) {
    for (int at = 0; at < count; ++at) mask |= uint32_t{contains(list, items[at])} << at;
    return mask;
  }
  const int32_t last_block = list.size - kMergeStride;
  for (int32_t at = 0, block = 0; at < count; ++at) {
    while (block < last_block && list.items[block + kMergeStride - 1] < items[at])
      block = lesser(block + kMergeStride, last_block);
    uint32_t found = 0;
    for (int32_t step = 0; step < kMergeStride; ++step) found |= list.items[block + step] == items[at];
    mask |= found << at;
  }
  return mask;
}

// A team of one lane, which is also its only group.
class Thread {
 public:
  static constexpr int kLanes = 1;

  explicit Thread(const Slice& slice) : slice_(slice) {}

  int lane() const { return 0; }
  bool leads() const { return true; }
  template <class T>
  void put(T& place, const T& value) const {
    place = value;
  }
  uint32_t ballot(bool vote) const { return vote; }
  int64_t broadcast(int64_t value) const { return value; }
  int64_t sum(int64_t value) const { return value; }

  int64_t add(int64_t* place, int64_t amount) const {
    return atomic(*place).fetch_add(amount, std::memory_order_relaxed);
  }

  uint32_t members(const int32_t* items, int count, const List& test) {
    work_ += count;
    return test.bits ? members_of_bitmap(items, count, test.bits) : members_of_list(items, count, test);
  }

  void store_passing(const int32_t* items, uint32_t mask, int32_t* target) const {
    for (; mask; mask &= mask - 1) *target++ = items[lowest_one(mask)];
  }

  Thread& group_for(const Selector&, int32_t) { return *this; }
  int number() const { return 0; }
  int peers() const { return 1; }
  int32_t batch() const { return kLeafBatch; }

  int32_t count_passing(const Selector& selector, const Scan& scan) {
    const List& list = scan.list;
    const bool two_bitmaps =
        list.bits && scan.test.bits && !scan.test_absent && scan.others.begin == scan.others.end;
    if (two_bitmaps && list.size > 0 && (list.items[list.size - 1] - list.items[0]) >> 6 < list.size) {
      work_ += list.size;
      return count_common(list.bits, scan.test.bits, list.items[0], list.items[list.size - 1]);
    }
    int32_t passed = 0;
    for (int32_t done = 0, count = 0; done < scan.list.size; done += count) {
      count = lesser(scan.list.size - done, 32);
      passed += count_bits(selector.passing(
          scan, count, [&](const List& test) { return members(scan.list.items + done, count, test); }));
    }
    return passed;
  }

  bool due() {
    if ((work_ += kWorkOfStep) < kWorkBetweenPolls) return slice_.nanoseconds == 0;
    work_ = 0;
    const Clock::duration elapsed = Clock::now() - began_;
    const int64_t idle = atomic(slice_.counters->idle).load(std::memory_order_relaxed);
    return elapsed >= std::chrono::nanoseconds(slice_.nanoseconds) ||
           (elapsed >= kLeastStint && starving(idle, slice_.workers));
  }

 private:
  const Slice& slice_;
  const Clock::time_point began_ = Clock::now();
  int64_t work_ = 0;
};

}  // namespace

template <Isa>
void run_worker(const Slice& slice, int64_t number) {
  Thread thread(slice);
  Frame frame{};
  List sets[kMaxSets];
  Worker<Thread>(slice, thread, frame, sets, number).run();
}

template void run_worker<kCompiledIsa>(const Slice&, int64_t);

}  // namespace weft::cpu
