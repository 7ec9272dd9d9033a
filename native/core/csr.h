#pragma once

#include <cstdint>
#include <memory>
#include <typeindex>
#include <unordered_map>

#include "core/buffer.h"
#include "core/portable.h"

namespace weft {

class ThreadPool;

// What kernels take. `values` is null for a structure without values.
struct CsrView {
  int32_t rows;
  int32_t columns;
  int64_t entries;
  const int64_t* offsets;
  const int32_t* indices;
  const float* values;

  WEFT_SHARED int64_t length(int64_t row) const { return offsets[row + 1] - offsets[row]; }

  WEFT_SHARED int32_t row_of(int64_t entry) const {
    int32_t low = 0, high = rows;
    while (high - low > 1) {
      const int32_t middle = low + (high - low) / 2;
      (offsets[middle] <= entry ? low : high) = middle;
    }
    return low;
  }
};

// An immutable sparse matrix or graph. It is checked once when it is made, so kernels trust its indices.
struct Csr : Resource {
  int32_t rows = 0;
  int32_t columns = 0;
  Array<const int64_t> offsets;
  Array<const int32_t> indices;
  Array<const float> values;
  // The offsets again in host memory, for planning launches.
  Array<const int64_t> host_offsets;

  int64_t entries() const { return indices.size(); }
  int64_t length(int64_t row) const { return host_offsets[row + 1] - host_offsets[row]; }
  CsrView view() const { return {rows, columns, entries(), offsets.data(), indices.data(), values.data()}; }

  // Something computed from the matrix alone, such as a launch schedule: made once, and kept by its type.
  template <class T, class Make>
  const T& derived(Make&& make) const {
    std::shared_ptr<void>& slot = derived_[std::type_index(typeid(T))];
    if (!slot) slot = std::make_shared<T>(make());
    return *static_cast<const T*>(slot.get());
  }

 private:
  mutable std::unordered_map<std::type_index, std::shared_ptr<void>> derived_;
};

// A matrix in host memory, from arrays that are known to be well formed.
Csr host_csr(int32_t columns, Array<const int64_t> offsets, Array<const int32_t> indices,
             Array<const float> values);

// Throws unless the offsets rise from 0 to the entry count and every index is a column.
void check_csr(ThreadPool& pool, const Csr& matrix);

// Turns counts[0 .. n) into offsets[0 .. n] in place, and returns the total.
int64_t counts_to_offsets(const Array<int64_t>& counts);

}  // namespace weft
