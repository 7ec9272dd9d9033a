#include "core/communities/leiden.h"

#include <limits>

namespace weft::communities {

double weight_scale(ThreadPool& pool, const Csr& graph) {
  std::vector<float> largest(pool.size(), std::numeric_limits<float>::min());
  pool.for_ranges(graph.entries(), 1 << 18, [&](int64_t begin, int64_t end, int thread) {
    float most = largest[thread];
    for (const float value : graph.values.slice(begin, end - begin)) {
      require(value >= 0 && std::isfinite(value),
              "Communities need weights that are finite and not negative");
      most = std::max(most, value);
    }
    largest[thread] = most;
  });
  const double bound = *std::max_element(largest.begin(), largest.end()) * (graph.entries() + 1.0);
  return std::ldexp(1.0, 60 - std::ilogb(bound));
}

}  // namespace weft::communities
