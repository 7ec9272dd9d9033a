#include "core/views/match_graph.h"

#include <numeric>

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

bool all_within(const Array<const int32_t>& values, int32_t least, int32_t end) {
  return std::all_of(values.begin(), values.end(),
                     [&](int32_t value) { return value >= least && value < end; });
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
      int32_t first_row = 0;
      for (const Relation& relation : relations) {
        if (from != to && (relation.label < 0 || (edge_labels && edge_labels[at] == relation.label))) {
          if (relation.outward) visit(first_row + from, to);
          if (relation.inward) visit(first_row + to, from);
        }
        first_row += vertices;
      }
    }
  };

  constexpr int64_t kGrain = 1 << 16;
  const int64_t count = edges.from.size();
  const Array<int64_t> starts = host_array<int64_t>(divide_up(count, kGrain) + 1);
  pool.for_ranges(count, kGrain, [&](int64_t begin, int64_t end, int) {
    int64_t arcs = 0;
    each_arc(begin, end, [&](int32_t, int32_t) { ++arcs; });
    starts[begin / kGrain] = arcs;
  });
  const int64_t arcs = counts_to_offsets(starts);
  const Array<int32_t> from = host_array<int32_t>(arcs), to = host_array<int32_t>(arcs);
  pool.for_ranges(count, kGrain, [&](int64_t begin, int64_t end, int) {
    int64_t at = starts[begin / kGrain];
    each_arc(begin, end, [&](int32_t row, int32_t neighbour) {
      from[at] = row;
      to[at++] = neighbour;
    });
  });
  return group_rows(pool, {static_cast<int32_t>(rows), vertices, from, to, {}}, MergeRule::last);
}

}  // namespace weft
