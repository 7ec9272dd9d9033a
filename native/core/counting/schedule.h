#pragma once

#include <bit>
#include <chrono>
#include <cstdint>
#include <functional>

#include "core/buffer.h"
#include "core/portable.h"
#include "core/thread_pool.h"

namespace weft {

// Told the share of an operation that is done, on the thread that called the operation.
using OnProgress = std::function<void(double fraction)>;

// Says when it is time for another report.
class ReportTimer {
 public:
  bool due();

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

// The roots that have work to do, heaviest first. Work is rounded up, by a sixteenth at most.
struct Schedule {
  // On the graph's device.
  Array<const int32_t> roots;
  // On the host: the work of all the roots before each position.
  Array<const int64_t> before;
  // How many times longer work may take than usual, as when the graph is in host memory.
  int64_t slowdown = 1;

  int64_t size() const { return roots.size(); }
  int64_t total() const { return before[size()]; }
  int64_t work(int64_t position) const { return before[position + 1] - before[position]; }
  // The first position with at least this much work before it.
  int64_t position_at(int64_t work_done) const;
  // How many roots have more work than `limit`.
  int64_t heavier_than(int64_t limit) const;
  // The roots from one position up to another, as a schedule of their own.
  Schedule part(int64_t first, int64_t end) const;
};

// A grade is the length and the leading five bits of an amount of work, so that roots can be sorted by
// counting. The heaviest comes first, and no work at all comes last.
inline constexpr int kGradeBits = 5;
inline constexpr int32_t kGrades = 64 << kGradeBits, kIdleGrade = kGrades - 1;

WEFT_SHARED int16_t grade_of(int64_t work) {
#ifdef __CUDA_ARCH__
  const int length = 64 - __clzll(work);
#else
  const int length = std::bit_width(static_cast<uint64_t>(work));
#endif
  const int dropped = length > kGradeBits ? length - kGradeBits : 0;
  return static_cast<int16_t>(kIdleGrade - (dropped << kGradeBits | work >> dropped));
}

// From each vertex's grade, on the host.
Schedule make_schedule(ThreadPool& pool, const Array<int16_t>& grades);

// From roots in order of grade. `starts`, on the host, has the position at which each grade begins.
Schedule graded_schedule(ThreadPool& pool, const Array<int32_t>& roots, const Array<int64_t>& starts);

}  // namespace weft
