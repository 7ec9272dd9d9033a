// The devices that work on one operation at the same time, each on a host thread of its own.
#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <vector>

#include "cpu/context.h"
#include "cuda/context.h"

namespace weft::scale {

// Calls `body` with the device's own kind of context, which picks an operation's overload.
template <class Body>
decltype(auto) on_device(Context& context, Body&& body) {
#ifdef WEFT_WITH_CUDA
  if (context.place() != kHost) return body(static_cast<cuda::Context&>(context));
#endif
  return body(static_cast<cpu::Context&>(context));
}

class Team {
 public:
  explicit Team(Context& first) : members_(first.team()) {}

  int size() const { return static_cast<int>(members_.size()); }
  Context& operator[](int member) const { return *members_[member]; }

  // Returns when every member's device is idle again, and rethrows the first error. Member 0 has the calling
  // thread, and so is the only one that may report progress.
  void run(const std::function<void(int member, Context&)>& body);
  // For a member to call between pieces of work, so that it stops when another has failed.
  void throw_if_failed() const;

 private:
  std::vector<Context*> members_;
  std::atomic<bool> failed_ = false;
};

struct ByteRange {
  size_t begin = 0, end = 0;
};

// Arrays of the first device, with a copy of each on every partner. Copies stay with their arrays from one
// operation to the next, and are made afresh only after a write that did not go through `exchange`.
class TeamArrays {
 public:
  explicit TeamArrays(Team& team) : team_(team) {}

  void add(std::shared_ptr<const Buffer> buffer);

  // Where a member has an array that was added. Null stays null.
  template <class T>
  T* on(int member, T* first) const {
    return first ? static_cast<T*>(find(first).on(member)) : nullptr;
  }

  // Each member has written its own range of the array, and now receives those of the others.
  void exchange(const void* first, std::span<const ByteRange> written);

 private:
  struct Spread {
    std::shared_ptr<const Buffer> buffer;
    // By member. The first needs no copy, and its slot holds the host memory that an exchange may go through.
    std::vector<Memory> copies;

    std::byte* on_bytes(int member) const { return static_cast<std::byte*>(on(member)); }
    void* on(int member) const {
      return (member == 0 || buffer->pinned ? buffer->memory : copies[member]).get();
    }
  };

  const Spread& find(const void* first) const;
  bool all_reach() const;

  Team& team_;
  std::vector<Spread> arrays_;
};

}  // namespace weft::scale
