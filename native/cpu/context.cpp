#include "cpu/context.h"

#include <algorithm>
#include <cstring>

namespace weft::cpu {

Context::Context(int threads, Isa limit) : weft::Context(threads), isa_(std::min(limit, widest_isa())) {}

void Context::upload_bytes(void* target, const void* host, size_t bytes) {
  if (bytes > 0) std::memmove(target, host, bytes);
}

void Context::download_bytes(void* host, const void* source, size_t bytes) {
  upload_bytes(host, source, bytes);
}

void Context::copy_bytes(void* target, const void* source, size_t bytes) {
  upload_bytes(target, source, bytes);
}

void Context::zero_bytes(void* target, size_t bytes) {
  if (bytes > 0) std::memset(target, 0, bytes);
}

}  // namespace weft::cpu
