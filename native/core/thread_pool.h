#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace weft {

// Runs one loop at a time over a fixed set of threads, of which the caller's is number 0.
class ThreadPool {
 public:
  using RangeBody = std::function<void(int64_t begin, int64_t end, int thread)>;

  explicit ThreadPool(int threads);
  ~ThreadPool();

  int size() const { return static_cast<int>(workers_.size()) + 1; }

  // Hands out [0, count) in order, `grain` at a time. The ranges do not depend on the number of threads, so
  // results kept per range are reproducible. Looks for a cancel before each range; rethrows the first error.
  void for_ranges(int64_t count, int64_t grain, const RangeBody& body);

  // The flag lives in a SharedArrayBuffer that another JavaScript thread sets. Null stops watching.
  void watch_cancel_flag(const std::atomic<int32_t>* flag) { cancel_flag_ = flag; }
  bool cancelled() const { return cancel_flag_ && cancel_flag_->load(std::memory_order_relaxed) != 0; }
  void throw_if_cancelled() const;

 private:
  void serve(int thread);
  void take_ranges(int thread);
  void stop();

  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable started_, finished_;
  const std::atomic<int32_t>* cancel_flag_ = nullptr;
  const RangeBody* body_ = nullptr;
  int64_t count_ = 0, grain_ = 1;
  std::atomic<int64_t> next_{0};
  uint64_t generation_ = 0;
  int busy_ = 0;
  bool stopping_ = false;
  std::exception_ptr error_;
};

}  // namespace weft
