// The depth-first search of one worker, for every backend. A `Team` is one CPU thread or one warp, whose
// lanes all follow the same path until the last level, where groups of them take a candidate each. It
// supplies:
//   lane(), kLanes, leads()   who is asking
//   put(place, value)         a store to the team's frame, seen by all its lanes
//   ballot, broadcast, sum    across the lanes
//   add                       an atomic on memory that all workers share
//   members, store_passing    the two halves of building a set
//   group_for(...)            how the lanes divide for the last level
//   due()                     whether to stop
#pragma once

#include "core/search/tail.h"

namespace weft::search {

// A worker's stack. Its sets are kept beside it.
struct Frame {
  int32_t vertices[kMaxLevels];
  // For each level: the positions still to try, and how many there were at first.
  Range left[kMaxLevels];
  int32_t opened[kMaxLevels];
};

template <class Team>
class Worker {
 public:
  WEFT_SHARED Worker(const Slice& slice, Team& team, Frame& frame, List* sets, int64_t number)
      : slice_(slice),
        plan_(slice.plan),
        team_(team),
        frame_(frame),
        sets_(sets),
        arena_(slice.arenas + number * slice.arena_words) {}

  WEFT_SHARED void run() {
    for (bool going = true; going;) {
      const int64_t ticket = reserve(&slice_.counters->tickets, 1);
      const int64_t turn = ticket - slice_.task_count + slice_.next_root;
      if (ticket >= slice_.task_count && turn >= slice_.end_root) {
        reserve(&slice_.counters->idle, 1);
        break;
      }
      Task root{};
      const Task* task = &root;
      if (ticket < slice_.task_count) {
        task = reinterpret_cast<const Task*>(slice_.tasks + ticket * task_words(plan_.counts.levels));
      } else {
        const int32_t vertex = slice_.roots.at(turn);
        root = {0, {vertex, vertex + 1}, static_cast<float>(root_share(slice_.graph.offsets, vertex))};
      }
      going = explore(*task) && !team_.due();
      if (slice_.tallies) flush();
    }
    if (!slice_.tallies) flush();
  }

 private:
  WEFT_SHARED int64_t reserve(int64_t* counter, int64_t amount) {
    return team_.broadcast(team_.leads() ? team_.add(counter, amount) : 0);
  }

  WEFT_SHARED Selector seen_with(int level, int32_t vertex) const {
    return {slice_, sets_, frame_.vertices, level, vertex};
  }

  WEFT_SHARED int32_t candidate(int level, int32_t position) const {
    return level == 0 ? position : sets_[plan_.levels[level].selection.parent].items[position];
  }

  // Returns false if the worker must stop.
  WEFT_SHARED bool explore(const Task& task) {
    const int base = task.depth, last = plan_.counts.levels - 1;
    root_ = base == 0 ? task.positions.begin : task.prefix()[0];
    for (int level = 0; level < base; ++level) match(level, task.prefix()[level]);
    open(base, task.positions);
    for (int level = base; level >= base;) {
      const Range left = frame_.left[level];
      if (left.begin >= left.end) {
        --level;
        continue;
      }
      bool is_full = false;
      if (level == last) {
        if (slice_.mode == Mode::list)
          is_full = !list_leaves(level, left);
        else
          count_leaves(level, left);
      } else {
        team_.put(frame_.left[level].begin, left.begin + 1);
        const int32_t vertex = candidate(level, left.begin);
        if (!seen_with(level, vertex).repeats(plan_.levels[level].distinct) && match(level, vertex))
          open(++level, {0, INT32_MAX});
      }
      if (is_full || team_.due()) {
        spill(task, level);
        return false;
      }
    }
    return true;
  }

  // Builds the sets that the vertex completes. Returns false as soon as one is too small.
  WEFT_SHARED bool match(int level, int32_t vertex) {
    team_.put(frame_.vertices[level], vertex);
    const Selector selector = seen_with(level, vertex);
    const Range built = plan_.levels[level].sets;
    int32_t* room = arena_;
    for (int at = 0; at < built.begin; ++at) room += plan_.sets[at].capacity;
    for (int at = built.begin; at < built.end; room += plan_.sets[at++].capacity) {
      const Set& set = plan_.sets[at];
      const Scan scan = selector.prepare(set.selection, selector.ids(set.selection));
      const List list =
          scan.has_test ? List{room, nullptr, filter(selector, scan, room, set.capacity)} : scan.list;
      if (list.size < set.least) return false;
      team_.put(sets_[at], list);
    }
    return true;
  }

  WEFT_SHARED int32_t filter(const Selector& selector, const Scan& scan, int32_t* room, int32_t capacity) {
    int32_t size = 0;
    for (int32_t done = 0, count = 0; done < scan.list.size; done += count) {
      count = lesser(scan.list.size - done, 32);
      const int32_t* items = scan.list.items + done;
      const uint32_t mask =
          selector.passing(scan, count, [&](const List& test) { return team_.members(items, count, test); });
      if (count_bits(mask) > capacity - size) break;
      team_.store_passing(items, mask, room + size);
      size += count_bits(mask);
    }
    return size;
  }

  // Negative, zero or positive as the levels matched so far sort before, with or after the fence.
  WEFT_SHARED int32_t compare(const Fence& fence, int levels) const {
    for (int level = 0; level < levels; ++level) {
      if (frame_.vertices[level] != fence.vertices[level])
        return frame_.vertices[level] - fence.vertices[level];
    }
    return 0;
  }

  WEFT_SHARED Range within_fences(int level, Range ids) const {
    const bool last = level == plan_.counts.levels - 1;
    const int32_t after = slice_.after.set ? compare(slice_.after, level) : 1;
    const int32_t before = slice_.before.set ? compare(slice_.before, level) : -1;
    if (after < 0 || before > 0) return {0, 0};
    if (after == 0) ids.begin = greater(ids.begin, slice_.after.vertices[level] + last);
    if (before == 0) ids.end = lesser(ids.end, slice_.before.vertices[level] + !last);
    return ids;
  }

  WEFT_SHARED void open(int level, Range allowed) {
    const Selection& selection = plan_.levels[level].selection;
    const Selector selector = seen_with(level, 0);
    Range left = selector.ids(selection);
    if (slice_.mode == Mode::list) left = within_fences(level, left);
    if (level > 0) left = selector.positions(sets_[selection.parent], left);
    left = {greater(left.begin, allowed.begin), lesser(left.end, allowed.end)};
    team_.put(frame_.left[level], left);
    team_.put(frame_.opened[level], left.end - left.begin);
  }

  WEFT_SHARED void spill(const Task& task, int deepest) {
    float share = task.share;
    for (int level = task.depth; level <= deepest; ++level) {
      const Range left = frame_.left[level];
      share /= static_cast<float>(greater(frame_.opened[level], 1));
      if (left.begin >= left.end || !team_.leads()) continue;
      const int64_t place = team_.add(&slice_.counters->spilled, 1);
      Task& rest = *reinterpret_cast<Task*>(slice_.spill + place * task_words(plan_.counts.levels));
      rest = {level, left, share * static_cast<float>(left.end - left.begin)};
      for (int at = 0; at < level; ++at) rest.prefix()[at] = frame_.vertices[at];
    }
  }

  // Writes a match for each lane. False if some do not fit, and stay on the stack.
  WEFT_SHARED bool list_leaves(int level, Range left) {
    const int32_t count = lesser(left.end - left.begin, Team::kLanes);
    const int32_t vertex = candidate(level, left.begin + lesser(team_.lane(), count - 1));
    const bool valid =
        team_.lane() < count && !seen_with(level, vertex).repeats(plan_.levels[level].distinct);
    const uint32_t found = team_.ballot(valid);
    const int64_t row =
        reserve(&slice_.counters->listed, count_bits(found)) + count_bits(found & first_bits(team_.lane()));
    if (valid && row < slice_.match_capacity) {
      int32_t* target = slice_.matches + row * (level + 1);
      for (int at = 0; at < level; ++at) target[at] = frame_.vertices[at];
      target[level] = vertex;
    }
    const uint32_t refused = team_.ballot(valid && row >= slice_.match_capacity);
    team_.put(frame_.left[level].begin, left.begin + (refused ? lowest_one(refused) : count));
    return !refused;
  }

  // Counts the ways to place the tail under some of the last level's candidates.
  WEFT_SHARED void count_leaves(int level, Range left) {
    const int32_t seen = lesser(left.end - left.begin, Team::kLanes);
    auto&& group = team_.group_for(
        seen_with(level, candidate(level, left.begin + lesser(team_.lane(), seen - 1))), seen);
    const int32_t count = lesser(left.end - left.begin, group.batch());
    for (int32_t at = group.number(); at < count; at += group.peers())
      count_tail(seen_with(level, candidate(level, left.begin + at)), group);
    team_.put(frame_.left[level].begin, left.begin + count);
  }

  template <class Group>
  WEFT_SHARED void count_tail(const Selector& selector, Group& group) {
    if (selector.repeats(plan_.levels[selector.level].distinct)) return;
    int32_t sizes[kMaxPools];
    for (int at = 0; at < plan_.counts.pools; ++at) {
      sizes[at] = selector.size_of(plan_.pools[at], group);
      if (sizes[at] < plan_.pools[at].least) return;
    }
    if (!group.leads()) return;
    const int64_t sum = sum_terms(plan_, sizes, [&](const Term& term) {
      add_wide_term(plan_, term, sizes, [&](int limb, int64_t amount) { add_to_count(limb, amount); });
    });
    low_ += sum & UINT32_MAX;
    high_ += sum >> 32;
  }

  WEFT_SHARED void add_to_count(int limb, int64_t amount) {
    if (amount == 0) return;
    if (!slice_.tallies)
      team_.add(&slice_.counters->count[limb], amount);
    else if (limb < slice_.tally_limbs)
      team_.add(slice_.tallies + (root_ - slice_.roots.first) * slice_.tally_limbs + limb, amount);
  }

  WEFT_SHARED void flush() {
    const int64_t high = high_ + (low_ >> 32);
    const int64_t limbs[] = {team_.sum(low_ & UINT32_MAX), team_.sum(high & UINT32_MAX),
                             team_.sum(high >> 32)};
    low_ = high_ = 0;
    if (!team_.leads()) return;
    for (int limb = 0; limb < 3; ++limb) add_to_count(limb, limbs[limb]);
  }

  const Slice& slice_;
  const Plan& plan_;
  Team& team_;
  Frame& frame_;
  List* sets_;
  int32_t* arena_;
  int32_t root_ = 0;
  // This lane's count since the last flush, as two limbs.
  int64_t low_ = 0, high_ = 0;
};

}  // namespace weft::search
