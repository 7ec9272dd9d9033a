// Relaxed atomic operations on plain memory, for steps that both devices run. Those that change a value
// return what it was. Only MSVC gets std::atomic_ref, which libc++ lacks before version 19.
#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>

#include "core/portable.h"

namespace weft {

template <class T>
WEFT_SHARED T load_shared(T* place) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile T*>(place);
#elif defined(_MSC_VER)
  return std::atomic_ref<T>(*place).load(std::memory_order_relaxed);
#else
  return __atomic_load_n(place, __ATOMIC_RELAXED);
#endif
}

template <class T>
WEFT_SHARED void store_shared(T* place, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(place) = value;
#elif defined(_MSC_VER)
  std::atomic_ref<T>(*place).store(value, std::memory_order_relaxed);
#else
  __atomic_store_n(place, value, __ATOMIC_RELAXED);
#endif
}

// CUDA has its atomics for these two types.
template <class T>
using AtomicWord = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;

// Stores `value` if the place holds `expected`.
template <class T>
WEFT_SHARED T swap_if(T* place, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<AtomicWord<T>*>(place), expected, value);
#elif defined(_MSC_VER)
  std::atomic_ref<T>(*place).compare_exchange_strong(expected, value, std::memory_order_relaxed);
  return expected;
#else
  __atomic_compare_exchange_n(place, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

template <class T>
WEFT_SHARED T add_shared(T* place, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<AtomicWord<T>*>(place), amount);
#elif defined(_MSC_VER)
  return std::atomic_ref<T>(*place).fetch_add(amount, std::memory_order_relaxed);
#else
  return __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
#endif
}

WEFT_SHARED uint32_t or_shared(uint32_t* place, uint32_t bits) {
#ifdef __CUDA_ARCH__
  return atomicOr(place, bits);
#elif defined(_MSC_VER)
  return std::atomic_ref<uint32_t>(*place).fetch_or(bits, std::memory_order_relaxed);
#else
  return __atomic_fetch_or(place, bits, __ATOMIC_RELAXED);
#endif
}

// For values that are not negative.
template <class T>
WEFT_SHARED void raise_shared(T* place, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<AtomicWord<T>*>(place), static_cast<AtomicWord<T>>(value));
#else
  for (T held = load_shared(place); held < value;) held = swap_if(place, held, value);
#endif
}

}  // namespace weft
