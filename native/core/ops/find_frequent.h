// The frequent patterns of a labelled graph, with their exact supports. In core/frequent, growth.h proposes
// the candidates, seeker.h has the search, and settler.h shares it out.
#pragma once

#include <functional>
#include <span>

#include "core/frequent/settler.h"

namespace weft {

struct FrequentTask {
  frequent::LabelledGraph graph;
  int32_t threshold, most_edges;
  int64_t most_patterns;
  // Rounds, batches and what is inherited are as small as can be, which lets small graphs test them all.
  bool in_small_steps;
  // For each pattern: its support, its number of vertices, their labels, and for each edge its tail, its head
  // and its relation. The order depends only on the graph. A cancel first gives what is settled.
  std::function<void(int edges, std::span<const int32_t> words)> on_found;
  // All smaller patterns have been given. `fraction` is of those with this many edges.
  std::function<void(int edges, double fraction)> on_progress;
};

// False if there are more than `most_patterns`.
bool find_frequent(cpu::Context& context, const FrequentTask& task);
bool find_frequent(cuda::Context& context, const FrequentTask& task);

namespace frequent {

// `card` may be null.
bool mine(Context& context, const Card* card, const FrequentTask& task);

}  // namespace frequent
}  // namespace weft
