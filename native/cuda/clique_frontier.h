// The pivot search of core/ops/cliques.h, over the bit matrices of a batch of roots.
#pragma once

#include <functional>

#include "core/ops/cliques.h"
#include "cuda/context.h"

namespace weft::cuda {

// For each root, the edges among its higher neighbours, both ways.
struct RootMatrices {
  int64_t roots;
  // Rows in a matrix, and 32-bit words in a row, which are a multiple of four.
  int32_t width, words;
  uint32_t* bits;
  // How many rows each root uses.
  int32_t* sizes;

  WEFT_SHARED uint32_t* of_root(int64_t root) const { return bits + root * width * words; }
};

// Adds to `leaves`. About ten times a second, calls `on_progress` with the number of roots that are nearly
// done, and `leaves` up to date.
void search_cliques(Context& context, const RootMatrices& matrices, int32_t least, int32_t most,
                    CliqueLeaves& leaves, const std::function<void(int64_t roots_done)>& on_progress);

}  // namespace weft::cuda
