// Multi-level force-directed layout. Each component is coarsened again and again, the coarsest graph is laid
// out from random places, and each finer one starts from its clusters' places. Forces alone take thousands of
// steps to untangle a large graph; on a coarse level the same moves are short and cheap.
#include "core/layout/layout.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <numeric>

#include "core/layout/components.h"
#include "core/random_word.h"
#include "cpu/context.h"

namespace weft {
namespace layout {
namespace {

using Clock = std::chrono::steady_clock;

// Below this, a step takes one host thread less time than it takes to share out.
constexpr int64_t kLargeWork = 40'000;
constexpr int32_t kCoarsest = 12;

// In edge entries.
int64_t work_of(const Csr& graph) { return graph.entries() + 20 * int64_t{graph.rows}; }

Point near(Point centre, float reach, uint32_t seed, int64_t vertex) {
  const uint32_t word = random_word(seed, static_cast<uint32_t>(vertex));
  const auto offset = [&](uint32_t half) { return reach * (static_cast<float>(half) / 32767.5f - 1); };
  return {centre.x + offset(word >> 16), centre.y + offset(word & 0xffff)};
}

// The mean over the entries. Vertices with no place yet are left out.
float edge_length(const Csr& graph, const Array<Point>& points) {
  double sum = 0, count = 0;
  for (int32_t vertex = 0; vertex < graph.rows; ++vertex) {
    for (int64_t entry = graph.offsets[vertex]; entry < graph.offsets[vertex + 1]; ++entry) {
      const Point a = points[vertex], b = points[graph.indices[entry]];
      const float length = std::hypot(a.x - b.x, a.y - b.y);
      if (std::isfinite(length)) sum += length, ++count;
    }
  }
  return count > 0 ? static_cast<float>(sum / count) : 0;
}

class Layout {
 public:
  Layout(ThreadPool& pool, const LayoutTask& task)
      : pool_(pool),
        task_(task),
        components_(pool, task.graph),
        points_(host_array<Point>(task.graph.rows)),
        alone_(pool.size()) {}

  void run() {
    int64_t large = 0, joined = 0;
    for (; joined < components_.count() && components_.members(joined).size() > 1; ++joined) {
      total_work_ += work_in(joined);
      if (work_in(joined) >= kLargeWork) large = joined + 1;
    }
    for (int64_t first = large, end = large; first < joined; first = end) {
      for (int64_t work = 0; end < joined && work < kLargeWork * pool_.size(); ++end) work += work_in(end);
      pool_.for_ranges(end - first, 1,
                       [&](int64_t at, int64_t, int thread) { place(first + at, thread, false); });
      if (is_due()) report(0);
    }
    for (int64_t at = 0; at < large; ++at) place(at, 0, true);
    components_.pack(points_.data(), task_.result);
  }

 private:
  int64_t work_in(int64_t component) const {
    int64_t work = 0;
    for (const int32_t vertex : components_.members(component)) work += task_.graph.length(vertex) + 20;
    return work;
  }

  bool is_due() const { return Clock::now() >= due_; }

  void report(double work_under_way, Clock::time_point began = Clock::now()) {
    components_.pack(points_.data(), task_.result);
    task_.on_progress((static_cast<double>(work_done_) + work_under_way) / static_cast<double>(total_work_));
    due_ = Clock::now() + std::max<Clock::duration>(kPause, 10 * (Clock::now() - began));
  }

  // New vertices start beside a neighbour. Empty unless most of the component has a place.
  Array<Point> carried_over(const Csr& graph, std::span<const int32_t> members) const {
    if (!task_.start) return {};
    const auto points = host_array<Point>(graph.rows);
    const auto queue = host_array<int32_t>(graph.rows);
    const auto is_placed = [&](int32_t vertex) { return std::isfinite(points[vertex].x + points[vertex].y); };
    int32_t count = 0;
    for (int32_t vertex = 0; vertex < graph.rows; ++vertex) {
      points[vertex] = task_.start[members[vertex]];
      if (is_placed(vertex)) queue[count++] = vertex;
    }
    const float length = edge_length(graph, points);
    if (3 * int64_t{count} < graph.rows || !(length > 1e-6f)) return {};
    for (int32_t vertex = 0; vertex < graph.rows; ++vertex)
      points[vertex] =
          near({points[vertex].x / length, points[vertex].y / length}, 0.01f, task_.seed, vertex);
    for (int32_t at = 0; at < count; ++at) {
      for (int64_t entry = graph.offsets[queue[at]]; entry < graph.offsets[queue[at] + 1]; ++entry) {
        const int32_t other = graph.indices[entry];
        if (!is_placed(other))
          points[queue[count++] = other] = near(points[queue[at]], 0.3f, task_.seed, other);
      }
    }
    return points;
  }

  // A large component has the pool and the device to itself, and reports its progress.
  void place(int64_t component, int thread, bool is_large) {
    const std::span<const int32_t> members = components_.members(component);
    if (members.size() == 2) {
      points_[members[1]].x = 1;
      work_done_ += work_in(component);
      return;
    }
    if (!alone_[thread]) alone_[thread] = std::make_unique<cpu::Context>(1, cpu::widest_isa());
    ThreadPool& pool = is_large ? pool_ : alone_[thread]->pool();
    std::vector<Level> levels{components_.level(pool, component)};
    Array<Point> points = carried_over(levels[0].graph, members);
    while (!points && levels.back().graph.rows > kCoarsest) {
      Level next = coarsen(pool, levels.back(), task_.seed + static_cast<uint32_t>(levels.size()));
      if (next.graph.rows < 3 || next.graph.rows > 0.9 * levels.back().graph.rows) break;
      levels.push_back(std::move(next));
    }

    // With this, the forces balance when the edges are about 1 long.
    const double mass = std::accumulate(levels[0].masses.begin(), levels[0].masses.end(), 0.0);
    const auto repulsion = static_cast<float>(static_cast<double>(levels[0].graph.entries()) / (mass * mass));
    const auto steps_of = [&](const Level& level) {
      const double cheapness =
          static_cast<double>(work_of(levels[0].graph)) / static_cast<double>(work_of(level.graph));
      const double steps = task_.steps * std::clamp(cheapness / 4, &level == &levels[0] ? 1 : 0.5, 2.0);
      return static_cast<int>(std::min(steps, task_.steps * (0.3 + 0.07 * level.graph.rows)));
    };
    double planned = 0, done = 0;
    for (const Level& level : levels) planned += static_cast<double>(steps_of(level) * work_of(level.graph));

    for (size_t depth = levels.size(); depth-- > 0;) {
      const Level& level = levels[depth];
      if (depth + 1 < levels.size() || !points) points = scattered(level, points);
      const auto keep = [&] {
        for (size_t at = 0; at < members.size(); ++at) {
          auto vertex = static_cast<int32_t>(at);
          for (size_t finer = 0; finer < depth; ++finer) vertex = levels[finer].parents[vertex];
          points_[members[at]] =
              depth == 0 ? points[vertex] : near(points[vertex], 0.1f, task_.seed, members[at]);
        }
      };
      const auto show = [&](int steps) {
        const Clock::time_point began = Clock::now();
        keep();
        const double share = (done + static_cast<double>(steps * work_of(level.graph))) / planned;
        report(share * static_cast<double>(work_in(component)), began);
      };
      const auto is_wanted = [&] {
        pool_.throw_if_cancelled();
        return is_large && is_due();
      };
      const Settling settling{
          level.graph, level.masses,
          points,      steps_of(level),
          repulsion,   static_cast<float>(members.size()) / static_cast<float>(level.graph.rows),
          is_wanted,   show};
      if (is_large && work_of(level.graph) >= kLargeWork)
        task_.settle_large(settling);
      else
        settle(*alone_[thread], settling);
      done += static_cast<double>(settling.steps * work_of(level.graph));
      if (depth == 0) keep();
    }
    work_done_ += work_in(component);
  }

  // Around the places of their clusters, or without those, anywhere.
  Array<Point> scattered(const Level& level, const Array<Point>& coarse) const {
    const auto points = host_array<Point>(level.graph.rows);
    for (int32_t vertex = 0; vertex < level.graph.rows; ++vertex)
      points[vertex] =
          near(coarse ? coarse[level.parents[vertex]] : Point{}, coarse ? 0.2f : 1, task_.seed, vertex);
    return points;
  }

  static constexpr std::chrono::milliseconds kPause{150};
  ThreadPool& pool_;
  const LayoutTask& task_;
  const Components components_;
  // Each component in its own frame.
  const Array<Point> points_;
  std::vector<std::unique_ptr<cpu::Context>> alone_;
  std::atomic<int64_t> work_done_ = 0;
  int64_t total_work_ = 0;
  Clock::time_point due_ = Clock::now() + kPause;
};

}  // namespace
}  // namespace layout

void lay_out(ThreadPool& pool, const LayoutTask& task) { layout::Layout(pool, task).run(); }

}  // namespace weft
