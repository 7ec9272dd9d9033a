// Shares the roots of a schedule among the CPU's threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "core/counting/schedule.h"
#include "core/counting/wide.h"
#include "cpu/context.h"

namespace weft::cpu {

// Calls `body(roots, count, thread)` on runs of the first `count` roots that hold about equal work.
template <class Body>
void for_roots(Context& context, const Schedule& schedule, int64_t count, const OnProgress& on_progress,
               Body&& body) {
  // Waking the threads costs more than a run this small.
  constexpr int64_t kLeastRun = 1 << 10, kMostRun = 1 << 22;
  const int64_t total = schedule.before[count];
  const int64_t grain = std::clamp<int64_t>(total / (128 * context.pool().size()), kLeastRun, kMostRun);
  std::atomic<int64_t> done = 0;
  ReportTimer timer;
  context.pool().for_ranges(total, grain, [&](int64_t begin, int64_t end, int thread) {
    const int64_t first = schedule.position_at(begin), last = schedule.position_at(end);
    if (first == last) return;
    body(schedule.roots.data() + first, last - first, thread);
    done += schedule.before[last] - schedule.before[first];
    if (thread == 0 && timer.due()) on_progress(static_cast<double>(done) / static_cast<double>(total));
  });
}

// Zero-filled memory for each thread, made when the thread first asks.
template <class T>
class ThreadScratch {
 public:
  ThreadScratch(Context& context, int64_t size) : arrays_(context.pool().size()), size_(size) {}

  T* of(int thread) {
    if (!arrays_[thread]) arrays_[thread] = host_array<T>(size_);
    return arrays_[thread].data();
  }

 private:
  std::vector<Array<T>> arrays_;
  int64_t size_;
};

// Sums that every thread adds to. `Sums` has an array `sums` of Wide.
template <class Sums>
class SharedSums {
 public:
  void add(const Sums& part) {
    const std::lock_guard lock(mutex_);
    for (size_t at = 0; at < part.sums.size(); ++at) total_.sums[at].add(part.sums[at]);
  }
  const Sums& total() const { return total_; }

 private:
  std::mutex mutex_;
  Sums total_;
};

}  // namespace weft::cpu
