// Shares the sources of a SumRequest among the host's threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/ops/path_sums.h"

namespace weft::paths {

struct Moments {
  double sum, squares;

  void add(double term, double times = 1) { sum += times * term, squares += times * term * term; }
};

// electron/analyses/graph/centrality/memory.ts counts on this.
inline constexpr int64_t kBytesOfAllThreads = int64_t{1} << 31;

// Each thread calls `make()` once, and what that gives with `width` sources at a time and its own totals.
template <class Make>
void share_sources(ThreadPool& pool, const SumRequest& request, int64_t width, int64_t bytes_each,
                   Make&& make) {
  const int64_t count = std::ssize(request.sources), vertices = request.outgoing.rows;
  const int64_t threads =
      std::clamp<int64_t>(kBytesOfAllThreads / (bytes_each + 16 * vertices + 1), 1, pool.size());
  std::atomic<int64_t> taken{0};
  std::mutex mutex;
  pool.for_ranges(std::min(threads, divide_up(count, width)), 1, [&](int64_t, int64_t, int thread) {
    auto search = make();
    const Array<Moments> totals = host_array<Moments>(vertices);
    for (int64_t first, told = 0; (first = taken.fetch_add(width)) < count;) {
      if (thread == 0 && first - told > count / 1024) request.on_progress(told = first);
      search(request.sources.subspan(first, std::min(width, count - first)), totals.data());
    }
    const std::lock_guard lock(mutex);
    for (int64_t vertex = 0; vertex < vertices; ++vertex)
      request.sums[vertex] += totals[vertex].sum, request.squares[vertex] += totals[vertex].squares;
  });
}

}  // namespace weft::paths
