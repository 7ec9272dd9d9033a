#pragma once

namespace weft {

// The largest magnitude among a matrix's values, kept with it by `Csr::derived`. A block of a matrix is given
// that of the whole, so that every block is solved in the same arithmetic.
struct LargestValue {
  float magnitude;
};

}  // namespace weft
