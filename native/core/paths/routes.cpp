#include "core/paths/routes.h"

#include <algorithm>

#include "core/thread_pool.h"

namespace weft::paths {
namespace {

constexpr size_t kMostListed = 100'000;

// Depth first. Every vertex that `leads_there` is on a shortest path, so no branch is a dead end.
std::vector<int32_t> list_paths(const SingleSearch& search, const Array<uint8_t>& leads_there, int32_t from,
                                int32_t to, int32_t most) {
  std::vector<int32_t> listed, path{from};
  std::vector<size_t> tried{0};
  while (!path.empty() && most > 0 && listed.size() < kMostListed) {
    const std::span<const int32_t> onward = search.successors(path.back());
    if (path.back() == to) listed.insert(listed.end(), path.begin(), path.end()), --most;
    if (path.back() == to || tried.back() == onward.size()) {
      path.pop_back(), tried.pop_back();
    } else if (const int32_t next = onward[tried.back()++]; leads_there[next]) {
      path.push_back(next), tried.push_back(0);
    }
  }
  return listed;
}

}  // namespace

Routes routes_between(ThreadPool& pool, const Network& network, int32_t from, int32_t to, int32_t most,
                      std::span<double> distances, std::span<double> shares) {
  const int32_t vertices = network.arcs.rows;
  require(std::ssize(distances) == vertices && std::ssize(shares) == vertices,
          "There must be a distance and a share for each vertex");
  SingleSearch search(pool, network);
  search.measure(from);
  std::ranges::fill(distances, NAN);
  std::ranges::fill(shares, 0);
  // Arcs of length 0 leave a trace, which is no distance.
  for (const int32_t vertex : search.reached())
    distances[vertex] = search.distance(vertex) < 1e-200 ? 0 : search.distance(vertex);
  if (std::isnan(distances[to])) return {};

  search.count();
  const Array<uint8_t> leads_there = host_array<uint8_t>(vertices);
  shares[to] = leads_there[to] = 1;
  for (auto vertex = search.reached().rbegin(); vertex != search.reached().rend(); ++vertex) {
    for (const int32_t next : search.successors(*vertex)) {
      if (!leads_there[next]) continue;
      leads_there[*vertex] = 1;
      shares[*vertex] += shares[next] * search.paths(*vertex).over(search.paths(next));
    }
  }
  return {search.paths(to), list_paths(search, leads_there, from, to, most)};
}

double nearby_order(ThreadPool& pool, const Csr& graph, std::span<int32_t> order) {
  require(std::ssize(order) == graph.rows, "There must be a place for each vertex");
  const Array<uint8_t> is_listed = host_array<uint8_t>(graph.rows);
  int64_t listed = 0;
  const auto list = [&](int32_t vertex) {
    if (!std::exchange(is_listed[vertex], uint8_t{1})) order[listed++] = vertex;
  };
  double depths = 0;
  for (int32_t at = 0, root = 0, depth = 0, level_end = 0; at < graph.rows; ++at) {
    if (at % 4096 == 0) pool.throw_if_cancelled();
    if (listed == at) depth = 0;
    while (listed == at) list(root++);
    if (at == level_end) ++depth, level_end = static_cast<int32_t>(listed);
    depths += static_cast<double>(depth * graph.length(order[at]));
    for (int64_t arc = graph.offsets[order[at]]; arc < graph.offsets[order[at] + 1]; ++arc)
      list(graph.indices[arc]);
  }
  return depths / static_cast<double>(graph.entries() + 1);
}

}  // namespace weft::paths
