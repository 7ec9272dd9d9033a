// Conjugate gradients in float64, preconditioned by an approximate Cholesky factor (Kyng and Sachdeva, 2016).
// The factor is exact on a path, and needs no subtraction, so neither a graph's diameter nor the range of its
// weights adds many steps.
#include "core/views/harmonic.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "core/thread_pool.h"

namespace weft {
namespace {

constexpr int32_t kCancelEvery = 1 << 12;

struct Link {
  int32_t place;
  double weight;
};

// The free vertices, in the order of their elimination: low degrees first, and otherwise at random. All the
// fixed vertices share the place `size`.
struct Order {
  int32_t size = 0;
  Array<int32_t> vertices, places;

  explicit Order(const WalkSystem& system)
      : vertices(host_array<int32_t>(system.graph.rows)), places(host_array<int32_t>(system.graph.rows)) {
    const Csr& graph = system.graph;
    std::mt19937_64 random;
    for (int32_t vertex = 0; vertex < graph.rows; ++vertex) {
      if (system.row_scales[vertex] == 0) continue;
      vertices[size++] = vertex;
      std::swap(vertices[size - 1], vertices[random() % size]);
    }
    std::stable_sort(vertices.data(), vertices.data() + size,
                     [&](int32_t one, int32_t other) { return graph.length(one) < graph.length(other); });
    std::fill_n(places.data(), graph.rows, size);
    for (int32_t place = 0; place < size; ++place) places[vertices[place]] = place;
  }
};

template <class Visit>
void each_neighbour(const Csr& graph, int32_t vertex, Visit&& visit) {
  for (int64_t entry = graph.offsets[vertex]; entry < graph.offsets[vertex + 1]; ++entry)
    visit(graph.indices[entry], graph.values ? double{graph.values[entry]} : 1.0);
}

// Each edge waits in the list of its earlier end. An elimination adds fewer edges than it takes.
class WaitingEdges {
 public:
  WaitingEdges(int32_t places, int64_t most)
      : heads_(host_array<int64_t>(places)), nodes_(host_array<Node>(most + 1)) {}

  void add(int32_t one, int32_t other, double weight) {
    const int64_t node = spare_ ? std::exchange(spare_, nodes_[spare_].next) : ++used_;
    nodes_[node] = {{std::max(one, other), weight}, std::exchange(heads_[std::min(one, other)], node)};
  }

  // With parallel edges merged, the lightest first.
  void take(int32_t place, std::vector<Link>& links) {
    links.clear();
    for (int64_t node = heads_[place]; node;) {
      links.push_back(nodes_[node].link);
      node = std::exchange(nodes_[node].next, std::exchange(spare_, node));
    }
    std::ranges::stable_sort(links, {}, &Link::place);
    size_t kept = 0;
    for (const Link link : links) {
      if (kept > 0 && links[kept - 1].place == link.place)
        links[kept - 1].weight += link.weight;
      else
        links[kept++] = link;
    }
    links.resize(kept);
    std::ranges::stable_sort(links, {}, &Link::weight);
  }

 private:
  // Node 0 ends a list.
  struct Node {
    Link link;
    int64_t next;
  };
  Array<int64_t> heads_;
  Array<Node> nodes_;
  int64_t used_ = 0, spare_ = 0;
};

// Eliminating a vertex would join all its neighbours. A random tree with the same mean stands for that
// clique.
class Factor {
 public:
  Factor(ThreadPool& pool, const Csr& graph, const Order& order)
      : totals_(host_array<double>(order.size)), starts_(host_array<int64_t>(int64_t{order.size} + 1)) {
    WaitingEdges edges(order.size, graph.entries() / 2);
    for (int32_t place = 0; place < order.size; ++place) {
      each_neighbour(graph, order.vertices[place], [&](int32_t neighbour, double weight) {
        if (order.places[neighbour] > place && weight > 0) edges.add(place, order.places[neighbour], weight);
      });
    }
    std::mt19937_64 random;
    std::vector<Link> links;
    std::vector<double> sums;
    for (int32_t place = 0; place < order.size; ++place) {
      if (place % kCancelEvery == 0) pool.throw_if_cancelled();
      edges.take(place, links);
      require(!links.empty(), "Every free vertex needs a path to a fixed one");
      sums.clear();
      for (const Link link : links) sums.push_back(totals_[place] += link.weight);
      const double total = totals_[place];
      for (size_t at = 0; at + 1 < links.size(); ++at) {
        const double rest = total - sums[at], draw = sums[at] + rest * std::ldexp(random() >> 11, -53);
        const auto other = std::upper_bound(sums.begin() + at + 1, sums.end() - 1, draw) - sums.begin();
        edges.add(links[at].place, links[other].place, links[at].weight * (rest / total));
      }
      for (const Link link : links) shares_.push_back({link.place, link.weight / total});
      starts_[place + 1] = std::ssize(shares_);
    }
  }

  // In place. `values` has one more cell, for the fixed vertices.
  void solve(const Array<double>& values) const {
    const int64_t size = totals_.size();
    for (int64_t place = 0; place < size; ++place) {
      for (int64_t at = starts_[place]; at < starts_[place + 1]; ++at)
        values[shares_[at].place] += shares_[at].weight * values[place];
    }
    values[size] = 0;
    for (int64_t place = size - 1; place >= 0; --place) {
      values[place] /= totals_[place];
      for (int64_t at = starts_[place]; at < starts_[place + 1]; ++at)
        values[place] += shares_[at].weight * values[shares_[at].place];
    }
  }

 private:
  Array<double> totals_;
  Array<int64_t> starts_;
  std::deque<Link> shares_;
};

}  // namespace

int64_t solve_harmonic(ThreadPool& pool, const WalkSystem& system, int64_t width, std::span<double> x,
                       double tolerance, int64_t most_steps) {
  const Csr& graph = system.graph;
  require(graph.rows == graph.columns && std::ssize(system.row_scales) == graph.rows &&
              std::ssize(x) == graph.rows * width,
          "A square matrix needs a scale and a row of the table for each vertex");
  const Order order(system);
  const Factor factor(pool, graph, order);
  const int32_t size = order.size;
  const auto dot = [&](const Array<double>& left, const Array<double>& right) {
    return std::inner_product(left.data(), left.data() + size, right.data(), 0.0);
  };
  // Sums of differences, which lose nothing to cancellation.
  const auto pull = [&](const Array<double>& result, auto&& value_at) {
    for (int32_t place = 0; place < size; ++place) {
      const double own = value_at(order.vertices[place]);
      result[place] = 0;
      each_neighbour(graph, order.vertices[place], [&](int32_t neighbour, double weight) {
        result[place] += weight * (value_at(neighbour) - own);
      });
    }
  };

  std::vector<int64_t> steps(width);
  pool.for_ranges(width, 1, [&](int64_t column, int64_t, int) {
    const auto table = [&] { return host_array<double>(int64_t{size} + 1); };
    const Array<double> residual = table(), change = table(), direction = table(), image = table();
    pull(residual, [&](int32_t vertex) { return x[vertex * width + column]; });
    for (double before = 1; steps[column] < most_steps; ++steps[column]) {
      pool.throw_if_cancelled();
      std::copy_n(residual.data(), size, change.data());
      factor.solve(change);
      if (std::all_of(change.data(), change.data() + size,
                      [&](double cell) { return std::abs(cell) <= tolerance; }))
        break;
      const double square = dot(residual, change), carried = square / std::exchange(before, square);
      for (int32_t place = 0; place < size; ++place)
        direction[place] = change[place] + carried * direction[place];
      pull(image, [&](int32_t vertex) { return direction[order.places[vertex]]; });
      const double length = -square / dot(direction, image);
      if (!std::isfinite(length)) break;
      for (int32_t place = 0; place < size; ++place) {
        x[order.vertices[place] * width + column] += length * direction[place];
        residual[place] += length * image[place];
      }
    }
  });
  return std::ranges::max(steps);
}

}  // namespace weft
