#include "core/views/weight_totals.h"

#include <cmath>

#include "core/paths/lengths.h"

namespace weft {
namespace {

constexpr int64_t kRowsAtOnce = 1 << 20;

// Kahan's sum.
struct Total {
  double sum, lost, size;

  void add(double weight) {
    const double next = sum + weight;
    lost += std::fabs(sum) >= std::fabs(weight) ? (sum - next) + weight : (weight - next) + sum;
    sum = next;
    size += std::fabs(weight);
  }

  // To the 15 digits of its terms that a double is sure of.
  double rounded() const {
    if (size < 1e-8 || size >= 1e15) return sum + lost;
    const double scale = std::pow(10.0, 14 - std::floor(std::log10(size)));
    return std::rint((sum + lost) * scale) / scale + 0.0;
  }
};

}  // namespace

template <class Weight>
Array<double> weight_totals(ThreadPool& pool, int32_t vertices, const Array<const int32_t>& ends,
                            const Array<const int32_t>& other_ends, const Array<const Weight>& weights) {
  const Array<Total> totals = host_array<Total>(vertices);
  const Array<double> written = host_array<double>(std::min(kRowsAtOnce, weights.size()));
  const auto add = [&](int32_t vertex, double weight) {
    require(vertex >= 0 && vertex < vertices, "An edge's vertex is out of range");
    totals[vertex].add(weight);
  };
  for (int64_t first = 0; first < weights.size(); first += kRowsAtOnce) {
    const int64_t count = std::min(kRowsAtOnce, weights.size() - first);
    pool.for_ranges(count, 1 << 14, [&](int64_t begin, int64_t end, int) {
      for (int64_t at = begin; at < end; ++at) {
        const Weight weight = weights[first + at];
        written[at] = std::is_same_v<Weight, float> ? paths::as_written(static_cast<float>(weight)) : weight;
      }
    });
    for (int64_t row = first; row < first + count; ++row) {
      add(ends[row], written[row - first]);
      if (other_ends && other_ends[row] != ends[row]) add(other_ends[row], written[row - first]);
    }
  }
  const Array<double> result = host_array<double>(vertices);
  for (int32_t vertex = 0; vertex < vertices; ++vertex) result[vertex] = totals[vertex].rounded();
  return result;
}

template Array<double> weight_totals(ThreadPool&, int32_t, const Array<const int32_t>&,
                                     const Array<const int32_t>&, const Array<const float>&);
template Array<double> weight_totals(ThreadPool&, int32_t, const Array<const int32_t>&,
                                     const Array<const int32_t>&, const Array<const double>&);

}  // namespace weft
