#include "core/thread_pool.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"

namespace weft {

ThreadPool::ThreadPool(int threads) {
  try {
    for (int thread = 1; thread < threads; ++thread) workers_.emplace_back([this, thread] { serve(thread); });
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  started_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::throw_if_cancelled() const {
  if (cancelled()) throw Cancelled();
}

void ThreadPool::for_ranges(int64_t count, int64_t grain, const RangeBody& body) {
  if (count <= grain) {
    throw_if_cancelled();
    if (count > 0) body(0, count, 0);
    return;
  }
  {
    const std::lock_guard lock(mutex_);
    body_ = &body;
    count_ = count;
    grain_ = std::max<int64_t>(grain, 1);
    next_ = grain_;
    busy_ = static_cast<int>(workers_.size());
    ++generation_;
  }
  started_.notify_all();
  take_ranges(0);
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [this] { return busy_ == 0; });
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void ThreadPool::take_ranges(int thread) {
  try {
    const auto take = [this] { return next_.fetch_add(grain_, std::memory_order_relaxed); };
    // The first range is kept for the caller, whose thread is the only one that may report progress.
    for (int64_t begin = thread == 0 ? 0 : take(); begin < count_; begin = take()) {
      throw_if_cancelled();
      (*body_)(begin, std::min(begin + grain_, count_), thread);
    }
  } catch (...) {
    next_ = count_;
    const std::lock_guard lock(mutex_);
    if (!error_) error_ = std::current_exception();
  }
}

void ThreadPool::serve(int thread) {
  std::unique_lock lock(mutex_);
  for (uint64_t seen = 0;;) {
    started_.wait(lock, [&] { return stopping_ || generation_ != seen; });
    if (stopping_) return;
    seen = generation_;
    lock.unlock();
    take_ranges(thread);
    lock.lock();
    if (--busy_ == 0) finished_.notify_one();
  }
}

}  // namespace weft
