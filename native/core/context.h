#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "core/thread_pool.h"

namespace weft {

inline constexpr size_t kUnlimited = size_t{1} << 53;

// As in "512 MB".
std::string format_bytes(size_t bytes);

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

  // The contents are undefined. Throws OutOfMemory rather than pass the limit.
  Memory allocate_bytes(size_t bytes);
  size_t bytes_in_use() const { return *bytes_in_use_; }
  // The most that was in use since the last call.
  size_t take_peak_bytes();
  // The same as the driver sees it, with what its pool rounds up and keeps. 0 where that cannot be told.
  virtual size_t take_reserved_peak_bytes() { return 0; }

  // `sharers` contexts draw on this one's device.
  void set_limit(size_t bytes, int sharers);
  size_t limit() const { return limit_; }
  // Looks again at the most that this context can hold: its limit, or less if the device has less to give.
  size_t measure_capacity();
  int64_t spare_bytes() const;
  // For scratch memory that can have any size: what is wanted, or one of `shares` of what is spare.
  int64_t affordable(int64_t wanted, int shares) const { return std::min(wanted, spare_bytes() / shares); }

  // Host memory that kernels use where it lies. It does not count against the limit.
  virtual Memory allocate_pinned(size_t bytes) { return allocate_host(bytes); }
  template <class T>
  Array<const T> pin(const Array<const T>& host) {
    return host ? Array<const T>(pin_bytes(host.memory(), host.bytes()), host.size()) : host;
  }

  // This context and then its partners, among which core/scale divides work.
  std::vector<Context*> team();
  void add_partner(std::unique_ptr<Context> partner) { partners_.push_back(std::move(partner)); }
  // A second context on this device, whose uploads overlap this one's work.
  Context& loader();
  // Lets this context copy straight from the memory of `owner`, if their devices allow it.
  void connect(Context& owner);
  bool reaches(const Context& owner) const;
  virtual void copy_from(const Context& /*owner*/, void* target, const void* source, size_t bytes) {
    copy_bytes(target, source, bytes);
  }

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
  virtual Memory pin_bytes(const Memory& host, size_t /*bytes*/) { return host; }
  virtual size_t free_bytes() const { return kUnlimited; }
  virtual std::unique_ptr<Context> open_sibling(int threads) const = 0;
  virtual bool open_path(Context& /*owner*/) { return true; }

 private:
  ThreadPool pool_;
  // Shared with every allocation, since one may outlive the context.
  std::shared_ptr<std::atomic<size_t>> bytes_in_use_ = std::make_shared<std::atomic<size_t>>(0);
  size_t peak_bytes_ = 0, limit_ = kUnlimited, capacity_ = kUnlimited;
  int sharers_ = 1;
  std::vector<std::unique_ptr<Context>> partners_;
  std::unique_ptr<Context> loader_;
  std::vector<const Context*> reachable_;
};

namespace cpu {
class Context;
}
namespace cuda {
class Context;
}

}  // namespace weft
