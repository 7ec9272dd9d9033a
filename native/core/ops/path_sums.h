// For each vertex, a sum over some sources: of its dependency (Brandes, 2001), which is its part in the
// shortest paths from the source, or of 1 / its distance from the source. Lengths must be above 0.
//
// A device searches from a batch of sources at once, with a bit and a lane of each table for each. A vertex
// is then visited once for each distance that it has from the batch, which is two or three times if the
// sources are close together, and each visit is a sum of whole lines of a table.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/context.h"
#include "core/csr.h"

namespace weft::paths {

// Past this, the inverse of a count of paths would lose digits.
inline constexpr double kMostPaths = 1e290;

struct SumRequest {
  // Each is the other's transpose. Without values, each arc is one hop.
  const Csr& outgoing;
  const Csr& incoming;
  bool values_are_strengths;
  // Otherwise 1 / distance.
  bool dependencies;
  // Paths have so many hops that the searches of a batch would seldom meet.
  bool is_deep;
  // Distinct.
  std::span<const int32_t> sources;
  // In host memory, and zeros at first. The terms are added to the first, and their squares to the second.
  std::span<double> sums, squares;
  // Is told how many sources are done, on the calling thread.
  std::function<void(int64_t)> on_progress;
};

// These return the sources that they leave to `sum_singly`, such as those with too many paths to count.
std::vector<int32_t> sum_in_batches(cpu::Context& context, const SumRequest& request);
std::vector<int32_t> sum_in_batches(cuda::Context& context, const SumRequest& request);

// With the matrices in host memory. It reads only `outgoing`.
void sum_singly(ThreadPool& pool, const SumRequest& request);

}  // namespace weft::paths
