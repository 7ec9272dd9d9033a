// One stretch of a search, as its workers see it. A worker keeps nothing from one slice to the next: when it
// must stop, it writes what is left of its stack as tasks, which any worker can take up.
#pragma once

#include <cstdint>

#include "core/portable.h"
#include "core/search/plan.h"

namespace weft::search {

// A count is the sum of limb[i] × 2^(32 i). Limbs are signed and 64 bits wide, so adding needs no carries.
constexpr int kLimbs = kMaxLevels + 2;

enum class Mode { count, list };

// Vertices in ascending order. Within their range, `bits` marks the same vertices, unless it is null.
struct List {
  const int32_t* items;
  const uint32_t* bits;
  int32_t size;
};

// Row `relation × vertices + v` holds the neighbours of v in that relation. The longest rows are bitmaps too.
struct Graph {
  int32_t vertices;
  const int64_t* offsets;
  const int32_t* indices;
  // For each row, its place in `bitmaps`, or −1.
  const int32_t* bitmap_of;
  const uint32_t* bitmaps;
  // When the graph stays in host memory: where each row begins in `hot`, on the device, or −1. Else null.
  const int32_t* hot_start;
  const int32_t* hot;

  WEFT_SHARED int64_t bitmap_words() const { return (int64_t{vertices} + 31) >> 5; }

  WEFT_SHARED List row(int32_t relation, int32_t vertex) const {
    const int64_t at = int64_t{relation} * vertices + vertex, begin = offsets[at];
    const int32_t bitmap = bitmap_of[at], cached = hot_start ? hot_start[at] : -1;
    return {cached < 0 ? indices + begin : hot + cached,
            bitmap < 0 ? nullptr : bitmaps + bitmap * bitmap_words(),
            static_cast<int32_t>(offsets[at + 1] - begin)};
  }
};

// The candidates at some positions of one level's list, under the `depth` vertices that follow this record.
struct Task {
  int32_t depth;
  Range positions;
  // Its part of the whole search, for progress and for deciding what to split.
  float share;

  WEFT_SHARED int32_t* prefix() { return reinterpret_cast<int32_t*>(this + 1); }
  WEFT_SHARED const int32_t* prefix() const { return reinterpret_cast<const int32_t*>(this + 1); }
};

WEFT_SHARED int64_t task_words(int levels) { return int64_t{sizeof(Task) / sizeof(int32_t)} + levels; }

// What the workers of a slice add to. It starts as zeros.
struct Counters {
  int64_t tickets, idle, spilled, listed;
  int64_t count[kLimbs];
};

// Listing keeps to matches that sort after, or before, these vertices.
struct Fence {
  bool set = false;
  int32_t vertices[kMaxLevels] = {};
};

// The roots in the order they are handed out. A step that is coprime to the count scatters them.
struct Roots {
  int64_t first = 0, count = 0, step = 1;

  WEFT_SHARED int32_t at(int64_t turn) const { return static_cast<int32_t>(first + turn * step % count); }
};

// A root's share of the work is taken to grow with its degree.
WEFT_SHARED int64_t root_share(const int64_t* offsets, int32_t root) {
  return offsets[root + 1] - offsets[root] + 1;
}

struct Slice {
  Graph graph;
  Plan plan;
  Mode mode;
  int32_t workers;
  int64_t nanoseconds;
  Counters* counters;
  // Tickets go to the tasks first, then to the roots from `next_root` up to `end_root`.
  const int32_t* tasks;
  int64_t task_count;
  Roots roots;
  int64_t next_root, end_root;
  // Room for a task from each level of each worker.
  int32_t* spill;
  // Each worker has `arena_words` for its sets.
  int32_t* arenas;
  int64_t arena_words;

  // When counting by root: `tally_limbs` limbs for each root.
  int64_t* tallies;
  int32_t tally_limbs;
  int32_t* matches;
  int64_t match_capacity;
  Fence after, before;
};

// Workers stop to share out their stacks once this many of them have run out of work.
WEFT_SHARED bool starving(int64_t idle, int32_t workers) { return idle * 3 >= workers; }

}  // namespace weft::search
