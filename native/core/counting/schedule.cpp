#include "core/counting/schedule.h"

#include <algorithm>
#include <bit>

#include "core/views/stable_scatter.h"

namespace weft {
namespace {

// A grade is a number's leading five bits and its length, so that grades can be sorted by counting.
constexpr int kGradeBits = 5;
constexpr int32_t kGrades = 64 << kGradeBits;

int dropped_bits(int64_t work) {
  return std::max(static_cast<int>(std::bit_width(static_cast<uint64_t>(work))) - kGradeBits, 0);
}

int32_t grade_of(int64_t work) {
  return static_cast<int32_t>(dropped_bits(work) << kGradeBits | work >> dropped_bits(work));
}

int64_t most_in_grade(int64_t work) { return work | ((int64_t{1} << dropped_bits(work)) - 1); }

}  // namespace

bool ReportTimer::due() {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_ < std::chrono::milliseconds(100)) return false;
  last_ = now;
  return true;
}

int64_t Schedule::position_at(int64_t work_done) const {
  return std::lower_bound(before.begin(), before.begin() + size(), work_done) - before.begin();
}

int64_t Schedule::heavier_than(int64_t limit) const {
  const auto is_heavier = [&](const int64_t& done) { return work(&done - before.begin()) > limit; };
  return std::partition_point(before.begin(), before.begin() + size(), is_heavier) - before.begin();
}

Schedule Schedule::part(int64_t first, int64_t end) const {
  const Array<int64_t> done = host_array<int64_t>(end - first + 1);
  for (int64_t at = first; at <= end; ++at) done[at - first] = before[at] - before[first];
  return {roots.slice(first, end - first), done, slowdown};
}

Schedule make_schedule(ThreadPool& pool, const Array<int64_t>& work) {
  const int64_t count = work.size() - std::count(work.begin(), work.end(), 0);
  const Array<int32_t> roots = host_array<int32_t>(count);
  const Array<int64_t> before = host_array<int64_t>(count + 1);
  stable_scatter(
      pool, work.size(), kGrades,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t root = begin; root < end; ++root) {
          if (work[root] > 0) emit(kGrades - 1 - grade_of(work[root]), static_cast<int32_t>(root));
        }
      },
      [&](int64_t position, int32_t root) {
        roots[position] = root;
        before[position] = most_in_grade(work[root]);
      });
  counts_to_offsets(before);
  return {roots, before};
}

}  // namespace weft
