// Threads that work in shifts. Between shifts each waits wherever it has got to, so that a deep recursion can
// hand control back on time without having to save its place.
#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace weft::sums {

class Shifts {
 public:
  // Ends the threads where they wait, by unwinding them.
  ~Shifts();

  // Adds a thread, which begins with the first shift.
  void add(std::function<void()> body);
  // Lets the threads work for about this long, and rethrows the first error. True once all have finished.
  bool run(std::chrono::milliseconds length);
  // For the threads to call often.
  void rest_if_due();

 private:
  struct Dismissed {};
  using Clock = std::chrono::steady_clock;

  void wait_for_shift(std::unique_lock<std::mutex>& lock, uint64_t last);

  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable began_, rested_;
  Clock::time_point end_;
  uint64_t shift_ = 0;
  size_t resting_ = 0, finished_ = 0;
  bool dismissed_ = false;
  std::exception_ptr error_;
};

}  // namespace weft::sums
