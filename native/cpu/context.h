#pragma once

#include <type_traits>

#include "core/context.h"
#include "cpu/isa.h"

namespace weft::cpu {

class Context final : public weft::Context {
 public:
  // Uses the widest instruction set available, up to `limit`.
  Context(int threads, Isa limit);

  Isa isa() const { return isa_; }

  // Calls `body` with the instruction set as a constant: `with_isa([&](auto isa) { kernel<isa()>(…); })`.
  template <class Body>
  decltype(auto) with_isa(Body&& body) const {
#ifdef WEFT_X86
    if (isa_ == Isa::avx512) return body(std::integral_constant<Isa, Isa::avx512>{});
    if (isa_ == Isa::avx2) return body(std::integral_constant<Isa, Isa::avx2>{});
#endif
    return body(std::integral_constant<Isa, Isa::baseline>{});
  }

  Place place() const override { return kHost; }
  void upload_bytes(void* target, const void* host, size_t bytes) override;
  void download_bytes(void* host, const void* source, size_t bytes) override;
  void copy_bytes(void* target, const void* source, size_t bytes) override;
  void zero_bytes(void* target, size_t bytes) override;

 private:
  Memory allocate_untracked(size_t bytes) override { return allocate_host(bytes); }
  std::unique_ptr<weft::Context> open_sibling(int threads) const override {
    return std::make_unique<Context>(threads, isa_);
  }

  Isa isa_;
};

}  // namespace weft::cpu
