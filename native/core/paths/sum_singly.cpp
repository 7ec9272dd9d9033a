#include "core/paths/share_sources.h"
#include "core/paths/single_search.h"

namespace weft::paths {
namespace {

struct Summer {
  SingleSearch search;
  // Absent for closeness.
  Array<double> dependencies;

  void operator()(std::span<const int32_t> source, Moments* totals) {
    search.measure(source[0]);
    if (dependencies) search.count();
    const std::span<const int32_t> reached = search.reached();
    for (size_t at = reached.size() - 1; at > 0; --at) {
      const int32_t vertex = reached[at];
      totals[vertex].add(dependencies ? dependency(vertex) : 1 / search.distance(vertex));
    }
  }

  double dependency(int32_t vertex) {
    double sum = 0;
    for (const int32_t next : search.successors(vertex))
      sum += search.paths(vertex).over(search.paths(next)) * (1 + dependencies[next]);
    return dependencies[vertex] = sum;
  }
};

}  // namespace

void sum_singly(ThreadPool& pool, const SumRequest& request) {
  const Csr& graph = request.outgoing;
  const Network network(pool, graph, request.values_are_strengths);
  const int64_t bytes =
      (SingleSearch::kBytesPerVertex + 8) * graph.rows + SingleSearch::kBytesPerArc * graph.entries();
  share_sources(pool, request, 1, bytes, [&] {
    return Summer{{pool, network}, request.dependencies ? host_array<double>(graph.rows) : Array<double>()};
  });
}

}  // namespace weft::paths
