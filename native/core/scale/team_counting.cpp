#include "core/scale/team_counting.h"

#include <mutex>

namespace weft::scale {
namespace {

constexpr int64_t kRangesPerDevice = 12;
constexpr int64_t kPinnedTriangleSlowdown = 64;

struct Pass {
  Schedule RankedGraph::*schedule;
  // How many of its roots to take.
  int64_t roots;
  OnProgress on_progress;
  // The largest clique, in a pass for cliques.
  int32_t most = 0;
};

// Works on the roots that are left in the graph's schedule.
using RangeWork = std::function<void(int member, Context&, const RankedGraph&, const OnProgress&)>;

CachedGraph graph_for(const TeamJob& job, int member, Context& context, const Pass& pass) {
  if (pass.schedule == &RankedGraph::cliques) return job.graph.with_hot_lists(member, context, pass.most);
  CachedGraph cached = job.graph.with_hot_arrays(member, context);
  if (job.pinned_triangles) (cached.graph.*pass.schedule).slowdown = kPinnedTriangleSlowdown;
  return cached;
}

void share_roots(const TeamJob& job, const Pass& pass, const RangeWork& work) {
  if (job.team.size() == 1)
    return work(0, job.team[0], graph_for(job, 0, job.team[0], pass).graph, pass.on_progress);

  // The first ranges are the smallest, since the heaviest roots are those whose work is the least sure.
  const int64_t ranges = kRangesPerDevice * job.team.size();
  const Schedule& all = job.graph.*pass.schedule;
  const auto total = static_cast<double>(all.before[pass.roots]);
  const auto boundary = [&](int64_t range) {
    const double share = static_cast<double>(range) / static_cast<double>(ranges);
    return range == ranges ? pass.roots : all.position_at(static_cast<int64_t>(share * share * total));
  };
  std::atomic<int64_t> next = 0, done = 0;
  ReportTimer timer;
  job.team.run([&](int member, Context& context) {
    CachedGraph cached = graph_for(job, member, context, pass);
    const Schedule own = cached.graph.*pass.schedule;
    for (int64_t range = next++; range < ranges; range = next++) {
      const int64_t first = boundary(range), end = boundary(range + 1);
      if (first == end) continue;
      const int64_t size = all.before[end] - all.before[first];
      const OnProgress report = [&](double fraction) {
        job.team.throw_if_failed();
        if (member == 0 && timer.due())
          pass.on_progress((static_cast<double>(done) + fraction * static_cast<double>(size)) / total);
      };
      cached.graph.*pass.schedule = own.part(first, end);
      work(member, context, cached.graph, report);
      done += size;
      report(0);
    }
  });
}

Array<const uint32_t> triangles_on(const TeamJob& job, int member, const Array<const uint32_t>& triangles) {
  if (!triangles) return triangles;
  return {Memory(triangles.memory(), const_cast<uint32_t*>(job.arrays.on(member, triangles.data()))),
          triangles.size()};
}

template <class Sums, class Work>
Sums add_over_roots(const TeamJob& job, Schedule RankedGraph::*schedule, const OnProgress& on_progress,
                    Work&& work) {
  std::mutex mutex;
  Sums total;
  share_roots(job, {schedule, (job.graph.*schedule).size(), on_progress},
              [&](int member, Context& context, const RankedGraph& graph, const OnProgress& report) {
                const Sums part =
                    on_device(context, [&](auto& device) { return work(member, device, graph, report); });
                const std::lock_guard lock(mutex);
                for (size_t at = 0; at < part.sums.size(); ++at) total.sums[at].add(part.sums[at]);
              });
  return total;
}

struct TriangleSum {
  WideSums<1> sums{};
};

}  // namespace

Wide count_triangles(const TeamJob& job, const CountTriangles& task) {
  const auto count = [&](int, auto& device, const RankedGraph& graph, const OnProgress& report) {
    return TriangleSum{{weft::count_triangles(device, {graph, task.per_entry, report})}};
  };
  if (!task.per_entry)
    return add_over_roots<TriangleSum>(job, &RankedGraph::triangles, task.on_progress, count).sums[0];
  const CachedGraph cached = graph_for(job, 0, job.team[0], {&RankedGraph::triangles, 0, {}});
  return on_device(job.team[0],
                   [&](auto& device) { return count(0, device, cached.graph, task.on_progress); })
      .sums[0];
}

CliqueLeaves tally_cliques(const TeamJob& job, const TallyCliques& task) {
  std::mutex mutex;
  CliqueLeaves waiting;
  const auto hand_in = [&](const CliqueLeaves& found) {
    const std::lock_guard lock(mutex);
    for (const auto& [kind, count] : found) waiting[kind].add(count);
  };
  const auto take = [&] {
    const std::lock_guard lock(mutex);
    return std::exchange(waiting, {});
  };
  share_roots(job,
              {&RankedGraph::cliques, task.useful_roots(),
               [&](double fraction) { task.on_progress(fraction, take()); }, task.most},
              [&](int, Context& context, const RankedGraph& graph, const OnProgress& report) {
                const TallyCliques part{graph, task.least, task.most,
                                        [&](double fraction, const CliqueLeaves& found) {
                                          hand_in(found);
                                          report(fraction);
                                        }};
                hand_in(on_device(context, [&](auto& device) { return weft::tally_cliques(device, part); }));
              });
  return waiting;
}

LocalSums sum_local(const TeamJob& job, const SumLocal& task) {
  const CachedGraph cached = job.graph.with_hot_arrays(0, job.team[0]);
  return on_device(job.team[0], [&](auto& device) {
    return weft::sum_local(device, {cached.graph, task.triangles});
  });
}

CycleSums sum_cycles(const TeamJob& job, const SumCycles& task) {
  return add_over_roots<CycleSums>(
      job, &RankedGraph::cycles, task.on_progress,
      [&](int member, auto& device, const RankedGraph& graph, const OnProgress& report) {
        return weft::sum_cycles(device,
                                {graph, triangles_on(job, member, task.triangles), task.five_cycles, report});
      });
}

void count_cycles_at_vertices(const TeamJob& job, std::span<uint64_t> result, const OnProgress& on_progress) {
  Context& context = job.team[0];
  const Array<uint64_t> at_vertex = context.zeros<uint64_t>(job.graph.vertices);
  const CachedGraph cached = job.graph.with_hot_arrays(0, context);
  on_device(context, [&](auto& device) {
    return weft::sum_cycles(device, {cached.graph, {}, false, on_progress, at_vertex});
  });
  const Array<uint64_t> counts = context.download(at_vertex);
  const Array<const int32_t> codes =
      job.graph.codes ? Array<const int32_t>(context.download(job.graph.codes)) : job.graph.host_codes;
  for (int32_t vertex = 0; vertex < job.graph.vertices; ++vertex) {
    require(codes[vertex] < std::ssize(result), "The result must have a place for each vertex");
    result[codes[vertex]] = counts[vertex];
  }
}

PairSums sum_pairs(const TeamJob& job, const SumPairs& task) {
  return add_over_roots<PairSums>(
      job, &RankedGraph::pairs, task.on_progress,
      [&](int member, auto& device, const RankedGraph& graph, const OnProgress& report) {
        return weft::sum_pairs(
            device, {graph, triangles_on(job, member, task.triangles), task.adjacent_only, report});
      });
}

}  // namespace weft::scale
