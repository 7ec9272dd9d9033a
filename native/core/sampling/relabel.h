// The known nodes and the neighbours form one sequence. A hash table as large as that sequence, not as the
// graph, keeps each node's first place in it. Counting the first places numbers the nodes, and the result
// does not depend on which thread came first.
#pragma once

#include <bit>

#include "core/ops/sampling.h"
#include "core/random_word.h"
#include "core/sampling/steps.h"

namespace weft::sampling {

struct FirstPlaces {
  Relabelling task;
  // A slot holds a place + 1, or 0. The node at that place is its key.
  uint32_t* table;
  uint32_t mask;
  // Each place's slot.
  uint32_t* slots;

  WEFT_SHARED int32_t node(int64_t place) const {
    return place < task.known_count ? task.known[place] : task.neighbours[place - task.known_count];
  }
  WEFT_SHARED int64_t first(int64_t place) const { return table[slots[place]] - 1; }
};

struct ClaimSlot {
  FirstPlaces places;

  WEFT_SHARED void operator()(int64_t place) const {
    const int32_t node = places.node(place);
    const auto mine = static_cast<uint32_t>(place + 1);
    uint32_t slot = mix_word(node) & places.mask;
    for (;;) {
      const uint32_t held = load_shared(places.table + slot);
      if (held != 0 && places.node(held - 1) != node)
        slot = (slot + 1) & places.mask;
      else if ((held != 0 && held < mine) || swap_if(places.table + slot, held, mine) == held)
        break;
    }
    places.slots[place] = slot;
  }
};

struct MarkFirst {
  FirstPlaces places;
  int64_t* marks;
  uint32_t* fault;

  WEFT_SHARED void operator()(int64_t place) const {
    const bool is_first = places.first(place) == place;
    marks[place] = is_first;
    if (places.node(place) < 0) report(fault, Fault::node);
    if (!is_first && place < places.task.known_count) report(fault, Fault::repeat);
  }
};

struct WriteNumber {
  FirstPlaces places;
  const int64_t* numbers;
  int32_t* nodes;

  WEFT_SHARED void operator()(int64_t place) const {
    const int64_t first = places.first(place), known = places.task.known_count;
    if (first == place) nodes[numbers[place]] = places.node(place);
    if (place >= known) places.task.result[place - known] = static_cast<int32_t>(numbers[first]);
  }
};

template <class Runner>
Array<int32_t> relabel(Runner runner, const Relabelling& task) {
  Context& context = runner.context;
  const int64_t count = task.known_count + task.neighbour_count;
  require(count < INT32_MAX, "A block cannot hold 2^31 nodes and edges or more");
  const auto capacity = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(count + count / 2 + 1)));
  const Array<uint32_t> table = context.zeros<uint32_t>(capacity), fault = context.zeros<uint32_t>(1);
  const Array<uint32_t> slots = context.allocate<uint32_t>(count);
  const Array<int64_t> numbers = context.zeros<int64_t>(count + 1);
  const FirstPlaces places{task, table.data(), static_cast<uint32_t>(capacity - 1), slots.data()};
  runner.each(count, ClaimSlot{places});
  runner.each(count, MarkFirst{places, numbers.data(), fault.data()});
  runner.prefix_sums(numbers);
  throw_if_reported(context, fault);
  const Array<int32_t> nodes = context.allocate<int32_t>(read_at(context, numbers, count));
  runner.each(count, WriteNumber{places, numbers.data(), nodes.data()});
  return nodes;
}

}  // namespace weft::sampling
