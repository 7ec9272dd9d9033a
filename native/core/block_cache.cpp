#include "core/block_cache.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <list>
#include <mutex>

#include "core/portable.h"

namespace weft {
namespace {

constexpr size_t kCachedBytes = size_t{256} << 20;

struct Block {
  Memory memory;
  size_t bytes;
};

// Blocks move between lists, so that freeing one allocates nothing.
class BlockCache {
 public:
  std::list<Block> take(size_t bytes) {
    std::list<Block> taken;
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(newest_first_.begin(), newest_first_.end(),
                                    [&](const Block& block) { return block.bytes == bytes; });
    if (found == newest_first_.end()) return taken;
    taken.splice(taken.begin(), newest_first_, found);
    bytes_ -= bytes;
    return taken;
  }

  void keep(std::list<Block>& freed) {
    const std::lock_guard lock(mutex_);
    bytes_ += freed.front().bytes;
    newest_first_.splice(newest_first_.begin(), freed);
    for (; bytes_ > kCachedBytes; newest_first_.pop_back()) bytes_ -= newest_first_.back().bytes;
  }

 private:
  std::mutex mutex_;
  std::list<Block> newest_first_;
  size_t bytes_ = 0;
};

}  // namespace

Memory recycled_block(size_t bytes, Memory (*allocate)(size_t)) {
  // Shared with every block, since one may be freed while the process exits.
  static const auto shared_cache = std::make_shared<BlockCache>();
  const size_t size = round_up(bytes, std::bit_floor(bytes) / 4);
  std::list<Block> held = shared_cache->take(size);
  if (held.empty())
    held.push_back({allocate(size), size});
  else
    std::memset(held.front().memory.get(), 0, bytes);
  void* data = held.front().memory.get();
  if (!data) return nullptr;
  return Memory(data, [cache = shared_cache, held = std::move(held)](void*) mutable { cache->keep(held); });
}

}  // namespace weft
