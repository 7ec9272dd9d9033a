// A symmetric matrix on a device, and the first `count` rows of its lower triangle, end to end on the host.
#pragma once

#include <cstdint>
#include <span>

#include "core/context.h"

namespace weft::linear {

constexpr int64_t triangle_cells(int64_t count) { return count * (count + 1) / 2; }

void download_triangle(Context& context, const float* matrix, int64_t width, int64_t count, float* triangle);

// Makes whole rows of the matrix again. Their columns from `count` on are 0.
void upload_symmetric_rows(Context& context, const float* triangle, int64_t count,
                           std::span<const int32_t> rows, int64_t width, float* table);

}  // namespace weft::linear
