// Host memory that kernels read over the bus. A large array is locked where it lies, so it is not held twice.
#include <cstring>
#include <map>
#include <mutex>

#include "cuda/launch.cuh"
#include "cuda/pinned_memory.h"

namespace weft::cuda {
namespace {

// Smaller arrays share their pages with others, and are copied.
constexpr size_t kLeastLockedBytes = size_t{1} << 20;

// A range can be locked only once in a process, whichever devices and threads read it.
struct Lock {
  size_t bytes;
  int holders;
};
std::mutex mutex;
std::map<void*, Lock> locks;

bool lock(void* data, size_t bytes) {
  const std::lock_guard guard(mutex);
  if (const auto found = locks.find(data); found != locks.end()) {
    if (found->second.bytes < bytes) return false;
    ++found->second.holders;
    return true;
  }
  if (cudaHostRegister(data, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped) != cudaSuccess) {
    cudaGetLastError();
    return false;
  }
  locks[data] = {bytes, 1};
  return true;
}

void unlock(void* data) {
  const std::lock_guard guard(mutex);
  if (--locks[data].holders > 0) return;
  locks.erase(data);
  cudaHostUnregister(data);
}

}  // namespace

Memory allocate_locked(size_t bytes) {
  void* data = nullptr;
  const cudaError_t status =
      cudaHostAlloc(&data, std::max<size_t>(bytes, 1), cudaHostAllocPortable | cudaHostAllocMapped);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw OutOfMemory("The system cannot lock " + format_bytes(bytes) +
                      " of host memory for the GPU to read");
  }
  check(status);
  return Memory(data, cudaFreeHost);
}

Memory lock_in_place(const Memory& host, size_t bytes) {
  // A read-only file mapping cannot be locked.
  if (bytes < kLeastLockedBytes || !lock(host.get(), bytes)) {
    const Memory copy = allocate_locked(bytes);
    if (bytes > 0) std::memcpy(copy.get(), host.get(), bytes);
    return copy;
  }
  const Memory locked(host.get(), [host](void* data) { unlock(data); });
  void* seen_by_device = nullptr;
  check(cudaHostGetDevicePointer(&seen_by_device, host.get(), 0));
  return Memory(locked, seen_by_device);
}

}  // namespace weft::cuda
