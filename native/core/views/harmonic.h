#pragma once

#include <cstdint>
#include <span>

#include "core/views/walks.h"

namespace weft {

// Makes each row of `x` whose row scale is not 0 the weighted mean of its neighbours' rows, and holds the
// others fixed. The graph must be symmetric, and join every such row to a fixed one. A column stops once a
// step would change no cell by more than `tolerance`. Returns the most steps that a column took.
int64_t solve_harmonic(ThreadPool& pool, const WalkSystem& system, int64_t width, std::span<double> x,
                       double tolerance, int64_t most_steps);

}  // namespace weft
