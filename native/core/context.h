#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/buffer.h"
#include "core/thread_pool.h"

namespace weft {

// One open device: its memory, and the host threads that work for it. An operation is a pair of overloads,
// declared in core/ops, that take a cpu::Context and a cuda::Context.
class Context {
 public:
  explicit Context(int threads) : pool_(threads) {}
  virtual ~Context() = default;

  ThreadPool& pool() { return pool_; }
  void throw_if_cancelled() const { pool_.throw_if_cancelled(); }

  virtual Place place() const = 0;
  virtual void upload_bytes(void* target, const void* host, size_t bytes) = 0;
  virtual void download_bytes(void* host, const void* source, size_t bytes) = 0;
  virtual void copy_bytes(void* target, const void* source, size_t bytes) = 0;
  virtual void zero_bytes(void* target, size_t bytes) = 0;
  // Called before and after each operation, so that its time and its errors are its own.
  virtual void begin_operation() {}
  virtual void synchronize() {}

  // The contents are undefined.
  Memory allocate_bytes(size_t bytes);
  size_t bytes_in_use() const { return *bytes_in_use_; }
  // The most that was in use since the last call.
  size_t take_peak_bytes();

  template <class T>
  Array<T> allocate(int64_t size) {
    return Array<T>(allocate_bytes(static_cast<size_t>(size) * sizeof(T)), size);
  }

  template <class T>
  Array<T> zeros(int64_t size) {
    Array<T> array = allocate<T>(size);
    zero_bytes(array.data(), array.bytes());
    return array;
  }

  template <class T>
  Array<T> upload(const T* host, int64_t size) {
    Array<T> array = allocate<T>(size);
    upload_bytes(array.data(), host, array.bytes());
    return array;
  }

  // Makes an immutable host array readable on the device. The CPU needs no copy for that.
  template <class T>
  Array<const T> share(const Array<const T>& host) {
    if (place() == kHost || !host) return host;
    return upload(host.data(), host.size());
  }

  template <class T>
  Array<std::remove_const_t<T>> download(const Array<T>& array) {
    auto host = host_array<std::remove_const_t<T>>(array.size());
    download_bytes(host.data(), array.data(), array.bytes());
    return host;
  }

 protected:
  virtual Memory allocate_untracked(size_t bytes) = 0;

 private:
  ThreadPool pool_;
  // Shared with every allocation, since one may outlive the context.
  std::shared_ptr<std::atomic<size_t>> bytes_in_use_ = std::make_shared<std::atomic<size_t>>(0);
  size_t peak_bytes_ = 0;
};

namespace cpu {
class Context;
}
namespace cuda {
class Context;
}

}  // namespace weft
