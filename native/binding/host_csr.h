#pragma once

#include <cstring>

#include "binding/call.h"

namespace weft::binding {

// A host array is shared, unless it can still be written to and so escape a check.
template <class T>
Array<const T> frozen_part(const Call& call, const char* name) {
  const Array<const T> part = call.array_at<const T>(name, kHost);
  if (!call.resource<Buffer>(name, kHost)->writable) return part;
  const Array<T> frozen = host_array<T>(part.size());
  if (part.size() > 0) std::memcpy(frozen.data(), part.data(), part.bytes());
  return frozen;
}

// From the fields of a HostCsr, checked.
inline Csr read_host_csr(const Call& call) {
  Csr matrix = host_csr(call.index("columns"), frozen_part<int64_t>(call, "offsets"),
                        frozen_part<int32_t>(call, "indices"),
                        call.has("values") ? frozen_part<float>(call, "values") : Array<const float>());
  check_csr(call.context().pool(), matrix);
  return matrix;
}

}  // namespace weft::binding
