#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/errors.h"
#include "core/host_memory.h"

namespace weft {

// Names a device's memory. Host memory, which the CPU backend works in, is `kHost`.
using Place = const void*;
inline constexpr Place kHost = nullptr;

// Anything that JavaScript can hold a handle to.
struct Resource {
  virtual ~Resource() = default;
  Place place = kHost;
};

enum class DType { uint8, int32, uint32, float32, int64, uint64, float64 };
inline constexpr std::string_view kDTypeNames[] = {"uint8", "int32",  "uint32", "float32",
                                                   "int64", "uint64", "float64"};

constexpr size_t size_of(DType dtype) { return dtype == DType::uint8 ? 1 : dtype < DType::int64 ? 4 : 8; }

template <class Element>
constexpr DType dtype_of() {
  using T = std::remove_const_t<Element>;
  if constexpr (std::is_same_v<T, uint8_t>)
    return DType::uint8;
  else if constexpr (std::is_same_v<T, int32_t>)
    return DType::int32;
  else if constexpr (std::is_same_v<T, uint32_t>)
    return DType::uint32;
  else if constexpr (std::is_same_v<T, float>)
    return DType::float32;
  else if constexpr (std::is_same_v<T, int64_t>)
    return DType::int64;
  else if constexpr (std::is_same_v<T, uint64_t>)
    return DType::uint64;
  else {
    static_assert(std::is_same_v<T, double>);
    return DType::float64;
  }
}

// A typed run of memory, on the host or on a device. Copies share the memory.
template <class T>
class Array {
 public:
  Array() = default;
  Array(Memory memory, int64_t size) : memory_(std::move(memory)), size_(size) {}
  template <class Mutable, class = std::enable_if_t<std::is_same_v<const Mutable, T>>>
  Array(const Array<Mutable>& other) : Array(other.memory(), other.size()) {}

  T* data() const { return static_cast<T*>(memory_.get()); }
  int64_t size() const { return size_; }
  size_t bytes() const { return static_cast<size_t>(size_) * sizeof(T); }
  const Memory& memory() const { return memory_; }
  explicit operator bool() const { return memory_ != nullptr; }
  Array first(int64_t count) const { return Array(memory_, count); }
  Array slice(int64_t start, int64_t count) const {
    return Array(Memory(memory_, const_cast<std::remove_const_t<T>*>(data() + start)), count);
  }

  // Host memory only.
  T& operator[](int64_t index) const { return data()[index]; }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }

 private:
  Memory memory_;
  int64_t size_ = 0;
};

// Zero-filled.
template <class T>
Array<T> host_array(int64_t size) {
  return Array<T>(allocate_host(static_cast<size_t>(size) * sizeof(T)), size);
}

// An array whose element type is known only at run time.
struct Buffer : Resource {
  DType dtype = DType::uint8;
  int64_t length = 0;
  Memory memory;
  bool writable = true;
  // It lies in host memory, where every device of a team can use it.
  bool pinned = false;
  // Its copies on the partner devices, which are dropped whenever an operation asks to write to it.
  mutable std::vector<Memory> copies;
};

}  // namespace weft
