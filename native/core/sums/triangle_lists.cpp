#include "core/sums/triangle_lists.h"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "core/errors.h"
#include "core/thread_pool.h"

namespace weft::sums {
namespace {

// Calls `visit(entry, vertex, neighbour's row, marks of the vertex's row)` once for each edge, from the end
// with the longer row, for as long as `goes_on()`.
template <class GoesOn, class Visit>
void for_edges(ThreadPool& pool, const CsrView& rows, GoesOn&& goes_on, Visit&& visit) {
  std::vector<Array<uint8_t>> marks_of(pool.size());
  const auto row_of = [&](int32_t vertex) {
    return std::span(rows.indices + rows.offsets[vertex], rows.length(vertex));
  };
  pool.for_ranges(rows.rows, 16, [&](int64_t begin, int64_t end, int thread) {
    if (!marks_of[thread]) marks_of[thread] = host_array<uint8_t>(rows.rows);
    uint8_t* const marks = marks_of[thread].data();
    for (int64_t at = begin; at < end && goes_on(); ++at) {
      // Hubs go first, so that no thread ends late.
      const auto vertex = static_cast<int32_t>(rows.rows - 1 - at);
      const auto row = row_of(vertex);
      for (const int32_t other : row) marks[other] = 1;
      for (const int32_t& other : row) {
        if (std::pair(row_of(other).size(), other) < std::pair(row.size(), vertex))
          visit(&other - rows.indices, vertex, row_of(other), marks);
      }
      for (const int32_t other : row) marks[other] = 0;
    }
  });
}

}  // namespace

std::shared_ptr<TriangleLists> TriangleLists::make(ThreadPool& pool, const Csr& graph, int32_t relation,
                                                   int64_t bytes) {
  require(graph.columns > 0 && relation < graph.rows / graph.columns, "The graph has no such relation");
  CsrView rows = graph.view();
  rows.offsets += int64_t{relation} * graph.columns;
  rows.rows = graph.columns;
  const int64_t first = rows.offsets[0], entries = rows.offsets[rows.rows] - first;
  const int64_t room = std::min<int64_t>(
      (bytes - entries * int64_t{sizeof(Extent)} - int64_t{pool.size()} * rows.rows) / 4, UINT32_MAX);
  if (room < 0) return nullptr;

  const Array<Extent> extents = host_array<Extent>(entries);
  std::atomic<int64_t> counted = 0;
  constexpr int64_t kCountedEvery = 64;
  // Only a sample of the edges report their lists, which is enough to give up early.
  for_edges(
      pool, rows, [&] { return counted.load(std::memory_order_relaxed) * kCountedEvery <= 2 * room; },
      [&](int64_t entry, int32_t, std::span<const int32_t> row, const uint8_t* marks) {
        uint32_t size = 0;
        for (const int32_t third : row) size += marks[third];
        extents[entry - first].size = size;
        if (entry % kCountedEvery == 0) counted += size;
      });
  if (counted * kCountedEvery > 2 * room) return nullptr;

  const auto lists = std::make_shared<TriangleLists>();
  int64_t total = 0;
  for (Extent& extent : extents) {
    extent.start = static_cast<uint32_t>(total);
    total += extent.size;
    lists->squares += 2.0 * extent.size * extent.size;
  }
  if (total > room) return nullptr;

  const Array<int32_t> items = host_array<int32_t>(total);
  for_edges(
      pool, rows, [] { return true; },
      [&](int64_t entry, int32_t vertex, std::span<const int32_t> row, const uint8_t* marks) {
        const Extent extent = extents[entry - first];
        if (extent.size == 0) return;
        int32_t *next = items.data() + extent.start, *const end = next + extent.size;
        for (const int32_t* third = row.data(); next < end; next += marks[*third++]) *next = *third;
        const auto back = std::ranges::lower_bound(row, vertex);
        require(back != row.end() && *back == vertex, "The relation must be symmetric");
        extents[&*back - rows.indices - first] = extent;
      });
  lists->relation = relation;
  lists->source = rows.indices;
  lists->first_entry = first;
  lists->extents = extents;
  lists->items = items;
  lists->sizes = 2.0 * static_cast<double>(total);
  return lists;
}

}  // namespace weft::sums
