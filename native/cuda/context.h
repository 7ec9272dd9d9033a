// Free of CUDA's headers, so that the binding compiles with the host compiler alone.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/context.h"

struct CUstream_st;

namespace weft::cuda {

struct Card {
  std::string name;
  // Major × 10 + minor: 75 is Turing.
  int capability = 0;
  int multiprocessors = 0;
  size_t memory_bytes = 0;
  // The most dynamic shared memory that a block can be given.
  size_t shared_bytes = 0;
};

// Throws a DeviceError that says why when CUDA cannot be used.
std::vector<Card> list_cards();

class Context final : public weft::Context {
 public:
  Context(int ordinal, int threads);
  ~Context() override;

  const Card& card() const { return card_; }
  CUstream_st* stream() const;

  Place place() const override { return queue_.get(); }
  void upload_bytes(void* target, const void* host, size_t bytes) override;
  void download_bytes(void* host, const void* source, size_t bytes) override;
  void copy_bytes(void* target, const void* source, size_t bytes) override;
  void zero_bytes(void* target, size_t bytes) override;
  void begin_operation() override;
  // Waits for the stream, and throws if a launch failed.
  void synchronize() override;
  size_t take_reserved_peak_bytes() override;
  Memory allocate_pinned(size_t bytes) override;
  void copy_from(const weft::Context& owner, void* target, const void* source, size_t bytes) override;

 private:
  struct Queue;
  struct Staging;
  Memory allocate_untracked(size_t bytes) override;
  Memory pin_bytes(const Memory& host, size_t bytes) override;
  size_t free_bytes() const override;
  std::unique_ptr<weft::Context> open_sibling(int threads) const override;
  bool open_path(weft::Context& owner) override;
  Memory freed_when_idle(Memory pinned) const;
  Staging& staging();
  void copy_on_host(void* target, const void* source, size_t bytes);

  Card card_;
  std::shared_ptr<Queue> queue_;
  std::unique_ptr<Staging> staging_;
};

}  // namespace weft::cuda
