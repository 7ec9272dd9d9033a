#include "core/views/value_bins.h"

#include <algorithm>
#include <bit>

namespace weft {

template <class T>
std::vector<ValueBin> count_in_bins(ThreadPool& pool, const Array<const T>& values,
                                    std::span<const double> edges) {
  // No number reaches NaN, so the search takes the same steps for all, and has no branch.
  std::vector<double> padded(std::bit_ceil(edges.size() + 1), NAN);
  std::ranges::copy(edges, padded.begin());
  std::vector<std::vector<ValueBin>> tallies(pool.size(), std::vector<ValueBin>(edges.size() + 1));
  const auto join = [](ValueBin& bin, const ValueBin& more) {
    bin = {bin.count + more.count, std::min(bin.least, more.least), std::max(bin.most, more.most)};
  };
  pool.for_ranges(values.size(), 1 << 18, [&](int64_t begin, int64_t end, int thread) {
    std::vector<ValueBin> bins = tallies[thread];
    for (int64_t at = begin; at < end; ++at) {
      const double value = values[at];
      size_t bin = 0;
      for (size_t step = padded.size() / 2; step > 0; step /= 2)
        bin += step * (value >= padded[bin + step - 1]);
      if (!std::isnan(value)) join(bins[bin], {1, value, value});
    }
    tallies[thread] = bins;
  });
  for (const std::vector<ValueBin>& bins : std::span(tallies).subspan(1)) {
    for (size_t bin = 0; bin < bins.size(); ++bin) join(tallies[0][bin], bins[bin]);
  }
  return tallies[0];
}

template std::vector<ValueBin> count_in_bins(ThreadPool&, const Array<const float>&, std::span<const double>);
template std::vector<ValueBin> count_in_bins(ThreadPool&, const Array<const double>&,
                                             std::span<const double>);

}  // namespace weft
