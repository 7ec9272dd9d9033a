#include "core/views/match_graph.h"

#include <atomic>
#include <numeric>

#include "core/views/distinct_rows.h"
#include "core/views/stable_scatter.h"

namespace weft {
namespace {

// Sorts `from` into `to` by a key below `keys`, keeping the order of ties. Returns where each key begins.
template <class Key>
Array<int64_t> sort_by(ThreadPool& pool, const Array<int32_t>& from, const Array<int32_t>& to, int64_t keys,
                       Key&& key) {
  return stable_scatter(
      pool, from.size(), keys,
      [&](int64_t begin, int64_t end, auto&& emit) {
        for (int64_t at = begin; at < end; ++at) emit(key(from[at]), from[at]);
      },
      [&](int64_t position, int32_t vertex) { to[position] = vertex; });
}

// With no early exit, which would keep the loop from being vectorised.
bool all_within(const Array<const int32_t>& values, int32_t least, int32_t end) {
  int32_t outside = 0;
  for (const int32_t value : values) outside |= (value < least) | (value >= end);
  return outside == 0;
}

}  // namespace

VertexOrder order_vertices(ThreadPool& pool, const Csr& simple, const Array<const int32_t>& labels,
                           int32_t label_count) {
  require(all_within(labels, -1, label_count), "The dataset refers to a label that it does not list");
  const int32_t count = simple.rows;
  const auto degree = [&](int32_t vertex) { return static_cast<int32_t>(simple.length(vertex)); };
  VertexOrder order{host_array<int32_t>(count), host_array<int32_t>(count), host_array<int32_t>(count), {}};
  const Array<int32_t> by_degree = host_array<int32_t>(count);
  std::iota(order.codes.begin(), order.codes.end(), 0);
  int32_t most = 0;
  for (int32_t vertex = 0; vertex < count; ++vertex) most = std::max(most, degree(vertex));
  sort_by(pool, order.codes, by_degree, int64_t{most} + 1, degree);
  order.label_starts = sort_by(pool, by_degree, order.codes, int64_t{label_count} + 1,
                               [&](int32_t vertex) { return labels ? labels[vertex] + 1 : 0; });
  for (int32_t number = 0; number < count; ++number) {
    order.numbers[order.codes[number]] = number;
    order.degrees[number] = degree(order.codes[number]);
  }
  return order;
}

Csr relation_rows(ThreadPool& pool, const PairList& edges, const Array<const int32_t>& edge_labels,
                  const Array<const int32_t>& numbers, std::span<const Relation> relations) {
  const int32_t vertices = edges.rows;
  const int64_t rows = static_cast<int64_t>(relations.size()) * vertices;
  require(rows < INT32_MAX, "The pattern has too many kinds of edge for a graph of this size");
  require(edges.from.size() == edges.to.size() && all_within(edges.from, 0, vertices) &&
              all_within(edges.to, 0, vertices) && all_within(numbers, 0, vertices),
          "The dataset refers to an id that it does not list");
  const auto each_arc = [&](int64_t begin, int64_t end, auto&& visit) {
    for (int64_t at = begin; at < end; ++at) {
      const int32_t from = numbers[edges.from[at]], to = numbers[edges.to[at]];
      // Told from the codes, so that merely counting the arcs looks nothing up.
      const bool is_loop = edges.from[at] == edges.to[at];
      int32_t first_row = 0;
      for (const Relation& relation : relations) {
        if (!is_loop && (relation.label < 0 || (edge_labels && edge_labels[at] == relation.label))) {
          if (relation.outward) visit(first_row + from, to);
          if (relation.inward) visit(first_row + to, from);
        }
        first_row += vertices;
      }
    }
  };

  const int64_t count = edges.from.size();
  std::atomic<int64_t> arcs = 0;
  pool.for_ranges(count, 1 << 16, [&](int64_t begin, int64_t end, int) {
    int64_t found = 0;
    each_arc(begin, end, [&](int32_t, int32_t) { ++found; });
    arcs += found;
  });
  return distinct_rows(pool, static_cast<int32_t>(rows), vertices, count, arcs, each_arc);
}

}  // namespace weft
