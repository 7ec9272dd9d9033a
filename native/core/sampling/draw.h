// Draw j of a range is the place that a keyed random permutation sends j to. Draws are then distinct without
// knowing of each other, so there is one step for each edge drawn, and a hub costs its fan-out. Left-out
// entries are stepped over by a binary search.
#pragma once

#include "core/ops/sampling.h"
#include "core/random_word.h"
#include "core/sampling/steps.h"

namespace weft::sampling {

// The swap-or-not shuffle (Hoang, Morris and Rogaway, 2012), which works on any size. A round pairs each
// place with its mirror about a random pivot, and a coin swaps each pair. One swap makes a place uniform.
WEFT_SHARED uint32_t shuffled_place(uint32_t key, uint32_t place, uint32_t size) {
  constexpr uint32_t kRounds = 24;
  for (uint32_t round = 0; round < kRounds; ++round) {
    const uint32_t word = random_word(key, round);
    const uint32_t pivot = word % size;
    const uint32_t mirror = pivot >= place ? pivot - place : pivot + size - place;
    const uint32_t coin = mix_word(mix_word(word) + (mirror > place ? mirror : place)) >> 31;
    place = coin ? mirror : place;
  }
  return place;
}

// Words from the last, partial lap of `size` would favour low places, and are drawn again.
WEFT_SHARED uint32_t uniform_place(uint32_t key, uint32_t draw, uint32_t size) {
  uint32_t word = random_word(key, draw);
  for (uint32_t attempt = 0; word - word % size > 0u - size; ++attempt) word = random_word(word, attempt);
  return word % size;
}

// A range's entries, less left_out[first_gap .. first_gap + gaps).
struct Candidates {
  int64_t start, first_gap, gaps, count;

  WEFT_SHARED Candidates(const Draw& task, int64_t range) : start(task.starts[range]) {
    first_gap = first_from(task.left_out, 0, task.left_out_count, start);
    gaps = first_from(task.left_out, first_gap, task.left_out_count, start + task.lengths[range]) - first_gap;
    count = task.lengths[range] - gaps;
  }

  WEFT_SHARED int64_t entry(const Draw& task, int64_t place) const {
    int64_t low = 0, high = gaps;
    while (low < high) {
      const int64_t middle = low + (high - low) / 2;
      if (task.left_out[first_gap + middle] - middle <= start + place)
        low = middle + 1;
      else
        high = middle;
    }
    return start + place + low;
  }

  WEFT_SHARED bool come_whole(const Draw& task, int32_t fan_out) const {
    return fan_out < 0 || count == 0 || (!task.replace && count <= fan_out);
  }
};

struct CheckLeftOut {
  Draw task;
  uint32_t* fault;

  WEFT_SHARED void operator()(int64_t at) const {
    const int64_t entry = task.left_out[at];
    if (entry <= (at == 0 ? -1 : task.left_out[at - 1]) || entry >= task.lists.matrix.entries)
      report(fault, Fault::left_out);
  }
};

struct CountDraws {
  Draw task;
  int64_t* counts;
  uint32_t* fault;

  WEFT_SHARED void operator()(int64_t range) const {
    const NodeLists& lists = task.lists;
    const int32_t node = lists.node(range / lists.type_count);
    if (!lists.has(node)) return report(fault, Fault::node);
    const int64_t start = task.starts[range], length = task.lengths[range];
    if (length < 0 || start < lists.matrix.offsets[node] || start > lists.matrix.offsets[node + 1] - length)
      return report(fault, Fault::range);
    const Candidates candidates(task, range);
    const int32_t fan_out = task.fan_outs[range % lists.type_count];
    counts[range] = candidates.come_whole(task, fan_out) ? candidates.count : fan_out;
  }
};

struct KeepNodeOffset {
  const int64_t* type_offsets;
  int32_t type_count;
  int64_t* offsets;

  WEFT_SHARED void operator()(int64_t at) const { offsets[at] = type_offsets[at * type_count]; }
};

struct DrawEdge {
  Draw task;
  const int64_t* type_offsets;
  int64_t* entries;
  int32_t *neighbours, *types;
  float* values;
  uint32_t* fault;

  WEFT_SHARED void operator()(int64_t at) const {
    const NodeLists& lists = task.lists;
    const auto range = static_cast<int32_t>(first_from(type_offsets, 0, lists.ranges(), at + 1) - 1);
    const int32_t type = range % lists.type_count;
    const Candidates candidates(task, range);
    auto place = static_cast<uint32_t>(at - type_offsets[range]);
    if (!candidates.come_whole(task, task.fan_outs[type])) {
      const uint32_t key = random_word(random_word(task.seed, type), lists.node(range / lists.type_count));
      const auto size = static_cast<uint32_t>(candidates.count);
      place = task.replace ? uniform_place(key, place, size) : shuffled_place(key, place, size);
    }
    const int64_t entry = candidates.entry(task, place);
    if (lists.types && lists.types[entry] != type) report(fault, Fault::type);
    entries[at] = entry;
    neighbours[at] = lists.matrix.indices[entry];
    types[at] = type;
    if (values) values[at] = lists.matrix.values[entry];
  }
};

template <class Runner>
DrawnEdges draw_edges(Runner runner, const Draw& task) {
  Context& context = runner.context;
  const NodeLists& lists = task.lists;
  const Array<uint32_t> fault = context.zeros<uint32_t>(1);
  DrawnEdges drawn;
  drawn.type_offsets = context.zeros<int64_t>(lists.ranges() + 1);
  runner.each(task.left_out_count, CheckLeftOut{task, fault.data()});
  runner.each(lists.ranges(), CountDraws{task, drawn.type_offsets.data(), fault.data()});
  runner.prefix_sums(drawn.type_offsets);
  throw_if_reported(context, fault);
  const int64_t total = read_at(context, drawn.type_offsets, lists.ranges());
  require(total < INT32_MAX, "A hop cannot draw 2^31 edges or more. Take fewer seeds, or a lower fan-out.");

  drawn.offsets = context.allocate<int64_t>(lists.count + 1);
  drawn.entries = context.allocate<int64_t>(total);
  drawn.neighbours = context.allocate<int32_t>(total);
  drawn.types = context.allocate<int32_t>(total);
  if (lists.matrix.values) drawn.values = context.allocate<float>(total);
  runner.each(lists.count + 1,
              KeepNodeOffset{drawn.type_offsets.data(), lists.type_count, drawn.offsets.data()});
  runner.each(total, DrawEdge{task, drawn.type_offsets.data(), drawn.entries.data(), drawn.neighbours.data(),
                              drawn.types.data(), drawn.values.data(), fault.data()});
  throw_if_reported(context, fault);
  return drawn;
}

}  // namespace weft::sampling
