// Each thread searches from a batch of its own, by hops. A level's numbers are written only once all of them
// are summed. So in a lane that has just reached a vertex, the neighbours with a number are exactly those one
// level before, and a plain sum over all of them needs no test. The same holds on the way back.
#include <bit>

#include "core/paths/share_sources.h"
#include "cpu/context.h"
#include "cpu/simd/path_lines.h"

namespace weft::paths {
namespace {

using cpu::PathLine, cpu::Visit;

constexpr int64_t kVisitsAtOnce = 1024;

template <class Body>
void for_each_lane(uint32_t lanes, Body&& body) {
  for (; lanes != 0; lanes &= lanes - 1) body(std::countr_zero(lanes));
}

uint32_t lanes_with_paths(const PathLine& line) {
  uint32_t lanes = 0;
  for (int lane = 0; lane < cpu::kPathLanes; ++lane) lanes |= uint32_t{line.lanes[lane] > 0} << lane;
  return lanes;
}

class BatchSearch {
 public:
  static int64_t width(const SumRequest& request) { return request.dependencies ? cpu::kPathLanes : 32; }
  static int64_t bytes(const SumRequest& request) {
    const int64_t each = request.dependencies ? 3 * sizeof(PathLine) : 0;
    return (each + 8 * width(request) + 16) * request.outgoing.rows;
  }

  BatchSearch(cpu::Context& context, const SumRequest& request)
      : context_(context),
        request_(request),
        vertices_(request.outgoing.rows),
        marks_(host_array<Marks>(vertices_)),
        visits_(host_array<Visit>((width(request) + 1) * vertices_ + 1)) {
    if (!request.dependencies) return;
    for (Array<PathLine>* table : {&paths_, &shares_, &sums_}) *table = host_array<PathLine>(vertices_);
  }

  // False, with nothing added, if there are too many paths to count.
  bool add(std::span<const int32_t> sources, Moments* totals) {
    levels_ = {0, std::ssize(sources)};
    for (int lane = 0; lane < std::ssize(sources); ++lane) {
      visits_[lane] = {sources[lane], 1u << lane};
      marks_[sources[lane]].seen |= 1u << lane;
      if (paths_) paths_[sources[lane]].lanes[lane] = 1;
    }
    all_lanes_ = ~0u >> (32 - sources.size());
    level_arcs_ = 0;
    open_arcs_ = request_.incoming.entries() + vertices_;
    most_paths_ = 0;
    while (most_paths_ <= kMostPaths && add_level()) continue;
    const bool fits = most_paths_ <= kMostPaths;
    for (size_t distance = levels_.size() - 2; fits && distance > 0; --distance) {
      if (paths_)
        add_dependencies(level(distance), totals);
      else
        add_nearness(distance, totals);
    }
    for (const Visit& visit : visits_.first(levels_.back())) {
      marks_[visit.vertex] = {};
      if (paths_) paths_[visit.vertex] = shares_[visit.vertex] = {};
    }
    return fits;
  }

 private:
  // The lanes that have reached a vertex before this level, and those that reach it now.
  struct Marks {
    uint32_t seen, fresh;
  };

  std::span<Visit> level(size_t distance) const {
    return {visits_.data() + levels_[distance], visits_.data() + levels_[distance + 1]};
  }

  // False if there is none. Once the last level holds much of what is left, it is quicker to sum the lines of
  // all that is left, and to see from the sums which lanes have arrived.
  bool add_level() {
    const bool sweeps = paths_ && 2 * level_arcs_ > open_arcs_;
    const int64_t begin = levels_.back();
    const std::span<Visit> tried(visits_.data() + begin, (sweeps ? list_open() : list_successors()) - begin);
    if (paths_) sum_lines(request_.incoming, tried, paths_);
    int64_t end = begin;
    level_arcs_ = 0;
    for (size_t at = 0; at < tried.size(); ++at) {
      const int32_t vertex = tried[at].vertex;
      Marks& marks = marks_[vertex];
      const uint32_t lanes =
          sweeps ? lanes_with_paths(sums_[at]) & ~marks.seen : std::exchange(marks.fresh, 0);
      if (lanes == 0) continue;
      visits_[end++] = {vertex, lanes};
      marks.seen |= lanes;
      if (!paths_) continue;
      level_arcs_ += request_.outgoing.length(vertex);
      if (marks.seen == all_lanes_) open_arcs_ -= request_.incoming.length(vertex);
      for_each_lane(lanes, [&](int lane) {
        most_paths_ = std::max(most_paths_, paths_[vertex].lanes[lane] = sums_[at].lanes[lane]);
      });
    }
    if (end > begin) levels_.push_back(end);
    return end > begin;
  }

  // These two list vertices after the last level, and return where the list ends.
  int64_t list_open() const {
    int64_t end = levels_.back();
    for (int32_t vertex = 0; vertex < vertices_; ++vertex) {
      visits_[end].vertex = vertex;
      end += marks_[vertex].seen != all_lanes_;
    }
    return end;
  }

  // It has no branch, which would be wrong too often.
  int64_t list_successors() const {
    const CsrView graph = request_.outgoing.view();
    Marks* const marks = marks_.data();
    Visit* const visits = visits_.data();
    int64_t end = levels_.back();
    for (int64_t at = levels_[levels_.size() - 2]; at < levels_.back(); ++at) {
      if (at % kVisitsAtOnce == 0) context_.throw_if_cancelled();
      const auto [vertex, lanes] = visits[at];
      for (int64_t arc = graph.offsets[vertex], last = graph.offsets[vertex + 1]; arc < last; ++arc) {
        const int32_t next = visits[end].vertex = graph.indices[arc];
        const uint32_t fresh = lanes & ~marks[next].seen, before = marks[next].fresh;
        marks[next].fresh = before | fresh;
        end += (before == 0) & (fresh != 0);
      }
    }
    return end;
  }

  void sum_lines(const Csr& graph, std::span<Visit> visits, const Array<PathLine>& table) {
    for (int64_t first = 0; first < std::ssize(visits); first += kVisitsAtOnce) {
      context_.throw_if_cancelled();
      const int64_t count = std::min<int64_t>(kVisitsAtOnce, std::ssize(visits) - first);
      context_.with_isa([&](auto isa) {
        cpu::sum_neighbours<isa()>(graph.view(), &visits[first], count, table.data(), &sums_[first]);
      });
    }
  }

  // A share is (1 + dependency) / paths, so that a dependency is paths × the sum of the successors' shares.
  void add_dependencies(std::span<Visit> visits, Moments* totals) {
    sum_lines(request_.outgoing, visits, shares_);
    for (size_t at = 0; at < visits.size(); ++at) {
      const int32_t vertex = visits[at].vertex;
      for_each_lane(visits[at].lanes, [&](int lane) {
        const double paths = paths_[vertex].lanes[lane], onward = sums_[at].lanes[lane];
        shares_[vertex].lanes[lane] = 1 / paths + onward;
        totals[vertex].add(paths * onward);
      });
    }
  }

  void add_nearness(size_t distance, Moments* totals) const {
    const double nearness = 1 / static_cast<double>(distance);
    for (const Visit& visit : level(distance)) totals[visit.vertex].add(nearness, std::popcount(visit.lanes));
  }

  cpu::Context& context_;
  const SumRequest& request_;
  int64_t vertices_;
  Array<Marks> marks_;
  // Level after level, and where each begins.
  Array<Visit> visits_;
  std::vector<int64_t> levels_;
  uint32_t all_lanes_ = 0;
  // The arcs out of the last level, and about those into the vertices that some lane has yet to reach.
  int64_t level_arcs_ = 0, open_arcs_ = 0;
  double most_paths_ = 0;
  // Absent for closeness.
  Array<PathLine> paths_, shares_, sums_;
};

}  // namespace

std::vector<int32_t> sum_in_batches(cpu::Context& context, const SumRequest& request) {
  // With lengths, a heap for each source does less work than a batch that corrects its distances.
  if (request.outgoing.values || request.is_deep) return {request.sources.begin(), request.sources.end()};
  std::vector<int32_t> left;
  std::mutex mutex;
  share_sources(context.pool(), request, BatchSearch::width(request), BatchSearch::bytes(request), [&] {
    return [&, search = BatchSearch(context, request)](std::span<const int32_t> sources,
                                                       Moments* totals) mutable {
      if (search.add(sources, totals)) return;
      const std::lock_guard lock(mutex);
      left.insert(left.end(), sources.begin(), sources.end());
    };
  });
  return left;
}

}  // namespace weft::paths
