#include "core/context.h"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace weft {

std::string format_bytes(size_t bytes) {
  constexpr const char* kUnits[] = {"bytes", "kB", "MB", "GB", "TB"};
  auto value = static_cast<double>(bytes);
  int unit = 0;
  for (; value >= 999.5 && unit < 4; ++unit) value /= 1000;
  char text[32];
  std::snprintf(text, sizeof text, "%.3g %s", value, kUnits[unit]);
  return text;
}

Memory Context::allocate_bytes(size_t bytes) {
  if (bytes > limit_ - std::min(limit_, bytes_in_use())) {
    throw OutOfMemory("The memory limit of " + format_bytes(limit_) + " leaves no room for " +
                      format_bytes(bytes) + " more, with " + format_bytes(bytes_in_use()) + " in use");
  }
  Memory memory = allocate_untracked(bytes);
  peak_bytes_ = std::max(peak_bytes_, *bytes_in_use_ += bytes);
  void* data = memory.get();
  return Memory(data, [owned = std::move(memory), in_use = bytes_in_use_, bytes](void*) mutable {
    owned.reset();
    *in_use -= bytes;
  });
}

size_t Context::take_peak_bytes() { return std::exchange(peak_bytes_, bytes_in_use()); }

void Context::set_limit(size_t bytes, int sharers) {
  capacity_ = limit_ = bytes;
  sharers_ = sharers;
}

size_t Context::measure_capacity() {
  const size_t free = free_bytes();
  return capacity_ = free == kUnlimited ? limit_ : std::min(limit_, bytes_in_use() + free / sharers_);
}

int64_t Context::spare_bytes() const {
  return static_cast<int64_t>(capacity_ - std::min(capacity_, bytes_in_use()));
}

std::vector<Context*> Context::team() {
  std::vector<Context*> members{this};
  for (const auto& partner : partners_) members.push_back(partner.get());
  return members;
}

Context& Context::loader() {
  if (!loader_) loader_ = open_sibling(std::max(pool_.size() / (1 + static_cast<int>(partners_.size())), 1));
  return *loader_;
}

void Context::connect(Context& owner) {
  if (open_path(owner)) reachable_.push_back(&owner);
}

bool Context::reaches(const Context& owner) const {
  return std::find(reachable_.begin(), reachable_.end(), &owner) != reachable_.end();
}

}  // namespace weft
