// The vertex measures of a graph that a GPU has ranked, and still holds. They are those of
// core/views/vertex_measures.h, which serves every other case.
#pragma once

#include <span>
#include <string_view>

#include "core/counting/ranked_graph.h"

namespace weft {

enum class Measure { degree, component, core };
inline constexpr std::string_view kMeasureNames[] = {"degree", "component", "core"};

// A result is in host memory, with a place for each of the dataset's vertices. False if the host would be
// quicker, as it is at peeling a long chain.
bool measure_vertices(cuda::Context& context, const RankedGraph& graph, Measure measure,
                      std::span<int32_t> result);

// From the triangles of each entry.
void sum_triangles(cuda::Context& context, const RankedGraph& graph, const uint32_t* per_entry,
                   std::span<double> result);

}  // namespace weft
