#pragma once

#include <vector>

#include "core/frequent/shape.h"

namespace weft::frequent {

// Appends the number of vertices, their labels, and for each edge its tail, its head and its relation. It
// begins at a source with the first label and goes outward, so that a pattern reads well, and nearly always
// the same.
void spell(const Shape& shape, std::vector<int32_t>& words);

}  // namespace weft::frequent
