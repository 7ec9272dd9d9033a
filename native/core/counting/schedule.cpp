#include "core/counting/schedule.h"

#include <algorithm>
#include <vector>

#include "core/views/stable_scatter.h"

namespace weft {
namespace {

int64_t most_in_grade(int32_t grade) {
  const int dropped = (kIdleGrade - grade) >> kGradeBits;
  const int64_t leading = (kIdleGrade - grade) & ((1 << kGradeBits) - 1);
  return leading << dropped | ((int64_t{1} << dropped) - 1);
}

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

Schedule make_schedule(ThreadPool& pool, const Array<int16_t>& grades) {
  const Array<int32_t> roots = host_array<int32_t>(grades.size());
  const Array<int64_t> starts = stable_scatter(
      pool, grades.size(), kIdleGrade,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t root = begin; root < end; ++root) {
          if (grades[root] != kIdleGrade) emit(grades[root], static_cast<int32_t>(root));
        }
      },
      [&](int64_t position, int32_t root) { roots[position] = root; });
  return graded_schedule(pool, roots.first(starts[kIdleGrade]), starts);
}

Schedule graded_schedule(ThreadPool& pool, const Array<int32_t>& roots, const Array<int64_t>& starts) {
  std::vector<int64_t> before_grade(kGrades);
  for (int32_t grade = 0; grade < kIdleGrade; ++grade) {
    const int64_t count = starts[grade + 1] - starts[grade];
    before_grade[grade + 1] = before_grade[grade] + (count > 0 ? count * most_in_grade(grade) : 0);
  }
  const Array<int64_t> before = host_array<int64_t>(roots.size() + 1);
  pool.for_ranges(roots.size(), 1 << 18, [&](int64_t begin, int64_t end, int) {
    for (int32_t grade = 0; starts[grade] < end; ++grade) {
      for (int64_t at = std::max(starts[grade], begin); at < std::min(starts[grade + 1], end); ++at)
        before[at + 1] = before_grade[grade] + (at + 1 - starts[grade]) * most_in_grade(grade);
    }
  });
  return {roots, before};
}

}  // namespace weft
