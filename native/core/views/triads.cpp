// Only triangles are visited, each from its vertex of least degree, which has at most sqrt(2 × arcs) higher
// neighbours. Wedges follow from the degrees, so a hub costs nothing for the pairs of its neighbours.
#include "core/views/triads.h"

#include <numeric>
#include <vector>

#include "core/atomic.h"
#include "core/views/distinct_rows.h"

namespace weft {
namespace {

// Each vertex's higher neighbours, as a rank above the two bits of the pair.
struct Oriented {
  Array<const int64_t> starts;
  Array<int64_t> ends;
  Array<uint32_t> pairs;

  std::span<const uint32_t> operator[](int64_t v) const {
    return {pairs.data() + starts[v], pairs.data() + ends[v]};
  }
};

Oriented orient(ThreadPool& pool, const PairList& arcs) {
  const int32_t vertices = arcs.rows;
  const Array<int64_t> degrees = host_array<int64_t>(vertices);
  int64_t kept = 0;
  for (int64_t at = 0; at < arcs.from.size(); ++at) {
    if (at % (1 << 20) == 0) pool.throw_if_cancelled();
    ++degrees[arcs.from[at]];
    ++degrees[arcs.to[at]];
    kept += arcs.from[at] != arcs.to[at];
  }
  constexpr int64_t kMostDegree = 1 << 16;
  const Array<int32_t> ranks = host_array<int32_t>(vertices);
  stable_scatter(
      pool, vertices, std::min(kMostDegree, 2 * arcs.from.size()) + 1,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t v = begin; v < end; ++v)
          emit(static_cast<int32_t>(std::min(degrees[v], kMostDegree)), v);
      },
      [&](int64_t rank, int64_t v) { ranks[v] = static_cast<int32_t>(rank); });
  const Csr rows = distinct_rows(pool, vertices, 2 * vertices, arcs.from.size(), kept,
                                 [&](int64_t begin, int64_t end, auto&& emit) {
                                   for (int64_t at = begin; at < end; ++at) {
                                     const int32_t a = ranks[arcs.from[at]], b = ranks[arcs.to[at]];
                                     if (a != b) emit(std::min(a, b), 2 * std::max(a, b) + (b < a));
                                   }
                                 });
  const Oriented graph{rows.offsets, host_array<int64_t>(vertices), host_array<uint32_t>(rows.entries())};
  pool.for_ranges(vertices, 1 << 10, [&](int64_t begin, int64_t end, int) {
    for (int64_t v = begin; v < end; ++v) {
      int64_t next = rows.offsets[v];
      for (int64_t entry = next; entry < rows.offsets[v + 1]; ++entry) {
        const uint32_t column = rows.indices[entry];
        const bool is_reverse =
            entry > rows.offsets[v] && rows.indices[entry - 1] == static_cast<int32_t>(column ^ 1);
        next -= is_reverse;
        graph.pairs[next++] |= column / 2 << 2 | (1 + column % 2);
      }
      graph.ends[v] = next;
    }
  });
  return graph;
}

void sum_wedges(ThreadPool& pool, const Oriented& graph, TriadSums& sums) {
  const Array<std::array<uint32_t, 4>> degrees = host_array<std::array<uint32_t, 4>>(graph.ends.size());
  for (int64_t v = 0; v < degrees.size(); ++v) {
    pool.throw_if_cancelled();
    constexpr int kReversed[] = {0, 2, 1, 3};
    for (const uint32_t pair : graph[v]) {
      ++degrees[v][pair % 4];
      ++degrees[pair / 4][kReversed[pair % 4]];
    }
    // Its lower neighbours have all been passed.
    for (int one = 1; one < 4; ++one) {
      const uint64_t count = degrees[v][one];
      sums.pairs[one] += count;
      sums.wedges[5 * one] += count * (count - 1) / 2;
      for (int other = one + 1; other < 4; ++other) sums.wedges[4 * one + other] += count * degrees[v][other];
    }
  }
}

// The nine kinds of closing pair are counted in the fields of one word, so the inner loop has no branch.
constexpr int kFieldBits = 7, kFieldMost = (1 << kFieldBits) - 1;
constexpr int field_of(int first, int second) { return kFieldBits * (3 * first + second - 4); }
constexpr auto kOnes = [] {
  std::array<uint64_t, 16> ones{};
  for (int first = 1; first < 4; ++first)
    for (int second = 1; second < 4; ++second)
      ones[4 * first + second] = uint64_t{1} << field_of(first, second);
  return ones;
}();

void count_at(const Oriented& graph, int64_t u, uint8_t* marks, std::array<uint64_t, 64>& triangles) {
  for (const uint32_t pair : graph[u]) marks[pair / 4] = static_cast<uint8_t>(4 * (pair % 4));
  for (const uint32_t pair : graph[u]) {
    for (std::span<const uint32_t> rest = graph[pair / 4]; !rest.empty();) {
      const size_t length = std::min<size_t>(rest.size(), kFieldMost);
      uint64_t fields = 0;
      for (const uint32_t next : rest.first(length)) fields += kOnes[marks[next / 4] + next % 4];
      rest = rest.subspan(length);
      if (fields == 0) continue;
      for (int first = 1; first < 4; ++first) {
        for (int second = 1; second < 4; ++second)
          triangles[16 * (pair % 4) + 4 * first + second] += fields >> field_of(first, second) & kFieldMost;
      }
    }
  }
  for (const uint32_t pair : graph[u]) marks[pair / 4] = 0;
}

}  // namespace

TriadSums sum_triads(ThreadPool& pool, const PairList& arcs, const OnProgress& on_progress) {
  check_pairs(pool, arcs);
  require(arcs.rows == arcs.columns && arcs.rows < 1 << 30,
          "The triad census takes a graph of under 2^30 vertices");
  const Oriented graph = orient(pool, arcs);
  TriadSums sums;
  sum_wedges(pool, graph, sums);
  std::vector<Array<uint8_t>> marks(pool.size());
  pool.for_ranges(arcs.rows, 256, [&](int64_t begin, int64_t end, int thread) {
    if (!marks[thread]) marks[thread] = host_array<uint8_t>(arcs.rows);
    std::array<uint64_t, 64> found{};
    for (int64_t u = begin; u < end; ++u) {
      pool.throw_if_cancelled();
      if (graph[u].size() > 1) count_at(graph, u, marks[thread].data(), found);
    }
    for (size_t kind = 0; kind < found.size(); ++kind)
      if (found[kind] > 0) add_shared(&sums.triangles[kind], found[kind]);
    if (thread == 0)
      on_progress(static_cast<double>(graph.starts[end]) / static_cast<double>(graph.pairs.size() + 1));
  });
  return sums;
}

}  // namespace weft
