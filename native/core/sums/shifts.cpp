#include "core/sums/shifts.h"

namespace weft::sums {

Shifts::~Shifts() {
  {
    const std::lock_guard lock(mutex_);
    dismissed_ = true;
  }
  began_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Shifts::add(std::function<void()> body) {
  threads_.emplace_back([this, body = std::move(body)] {
    std::exception_ptr error;
    try {
      {
        std::unique_lock lock(mutex_);
        wait_for_shift(lock, 0);
      }
      body();
    } catch (const Dismissed&) {
      return;
    } catch (...) {
      error = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    if (!error_) error_ = error;
    ++finished_;
    rested_.notify_one();
  });
}

bool Shifts::run(std::chrono::milliseconds length) {
  std::unique_lock lock(mutex_);
  end_ = Clock::now() + length;
  resting_ = 0;
  ++shift_;
  began_.notify_all();
  rested_.wait(lock, [&] { return resting_ + finished_ == threads_.size(); });
  if (error_) std::rethrow_exception(error_);
  return finished_ == threads_.size();
}

void Shifts::rest_if_due() {
  if (Clock::now() < end_) return;
  std::unique_lock lock(mutex_);
  ++resting_;
  rested_.notify_one();
  wait_for_shift(lock, shift_);
}

void Shifts::wait_for_shift(std::unique_lock<std::mutex>& lock, uint64_t last) {
  began_.wait(lock, [&] { return dismissed_ || shift_ != last; });
  if (dismissed_) throw Dismissed{};
}

}  // namespace weft::sums
