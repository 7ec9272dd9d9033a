#pragma once

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "core/timelines/timelines.h"

namespace weft::timelines {

// The places of a hub's rows in order of where they lead, and then of time. Each is sorted when first needed.
class HubIndex {
 public:
  static constexpr int64_t kLeastRows = 256;

  HubIndex(const Lists& lists, int32_t vertices) : lists_(lists) {
    for (int32_t vertex = 0; vertex < vertices; ++vertex)
      if (lists.of(vertex).length() >= kLeastRows) hubs_[vertex];
  }

  static uint64_t key(int32_t other, int64_t place) { return static_cast<uint64_t>(other) << 32 | place; }

  const Array<uint64_t>& keys_of(int32_t vertex) {
    Hub& hub = hubs_.at(vertex);
    const std::lock_guard lock(hub.mutex);
    if (hub.keys) return hub.keys;
    const Range rows = lists_.of(vertex);
    hub.keys = host_array<uint64_t>(rows.length());
    for (int64_t at = rows.begin; at < rows.end; ++at)
      hub.keys[at - rows.begin] = key(lists_.entries[at].other, at);
    std::ranges::sort(hub.keys);
    return hub.keys;
  }

 private:
  struct Hub {
    std::mutex mutex;
    Array<uint64_t> keys;
  };

  Lists lists_;
  std::unordered_map<int32_t, Hub> hubs_;
};

}  // namespace weft::timelines
