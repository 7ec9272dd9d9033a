#pragma once

#include <vector>

#include "core/csr.h"
#include "core/frequent/shape.h"

namespace weft::frequent {

// The vertices that have one label. A bitmap of them has the words of a bitmap of all vertices that hold any.
struct LabelRange {
  int32_t low, high;

  int32_t size() const { return high - low; }
  int32_t first_word() const { return low >> 5; }
  int32_t words() const { return ((high - 1) >> 5) - first_word() + 1; }
};

// Row `r × vertices + v` holds the neighbours of v in relation r, in rising order and without v.
struct LabelledGraph {
  Csr rows;
  Relations relations;
  std::vector<LabelRange> labels;
};

}  // namespace weft::frequent
