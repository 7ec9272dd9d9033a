// Evaluates a plan's selections: sorted lists of vertices, cut to a range and filtered by rows of the graph.
// Vertices are numbered by label and then by degree, so labels, least degrees and the symmetry-breaking order
// are all ranges. The cheaper list is scanned 32 vertices at a time, and each test of those gives a bit mask.
#pragma once

#include <bit>

#include "core/bits.h"
#include "core/search/slice.h"

namespace weft::search {

WEFT_SHARED int count_bits(uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return std::popcount(word);
#endif
}

WEFT_SHARED int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }
WEFT_SHARED int32_t greater(int32_t a, int32_t b) { return a > b ? a : b; }
WEFT_SHARED uint32_t first_bits(int count) { return count >= 32 ? ~0u : (1u << count) - 1; }
WEFT_SHARED uint32_t bit_at(const uint32_t* bits, int32_t at) { return bits[at >> 5] >> (at & 31) & 1; }

// How many of the list's vertices are less than `vertex`.
WEFT_SHARED int32_t rank_in(const List& list, int32_t vertex) {
  if (list.size == 0 || list.items[0] >= vertex) return 0;
  if (list.items[list.size - 1] < vertex) return list.size;
  int32_t last_less = 0;
  for (int32_t span = list.size; span > 1; span -= span >> 1) {
    const int32_t middle = last_less + (span >> 1);
    last_less = list.items[middle] < vertex ? middle : last_less;
  }
  return last_less + 1;
}

WEFT_SHARED bool contains(const List& list, int32_t vertex) {
  if (list.bits) return bit_at(list.bits, vertex);
  const int32_t at = rank_in(list, vertex);
  return at < list.size && list.items[at] == vertex;
}

// What is left to do for a selection: keep the vertices of `list` that pass `test` and the `others`.
struct Scan {
  List list, test;
  bool has_test, test_absent;
  Range others;
};

// Sees a partial match. The vertex of its newest level is kept apart, since each GPU lane may have its own.
struct Selector {
  const Slice& slice;
  const List* sets;
  const int32_t* earlier;
  int level;
  int32_t newest;

  WEFT_SHARED int32_t vertex(int at) const { return at == level ? newest : earlier[at]; }
  WEFT_SHARED List row(const Probe& probe) const {
    return slice.graph.row(probe.relation, vertex(probe.level));
  }

  WEFT_SHARED bool repeats(uint32_t levels) const {
    bool found = false;
    for (; levels; levels &= levels - 1) found |= earlier[lowest_one(levels)] == newest;
    return found;
  }

  WEFT_SHARED Range ids(const Selection& selection) const {
    Range range = selection.ids;
    for (uint32_t mask = selection.above; mask; mask &= mask - 1)
      range.begin = greater(range.begin, vertex(lowest_one(mask)) + 1);
    for (uint32_t mask = selection.below; mask; mask &= mask - 1)
      range.end = lesser(range.end, vertex(lowest_one(mask)));
    return range;
  }

  WEFT_SHARED Range positions(const List& list, Range range) const {
    const int32_t begin = range.begin > 0 ? rank_in(list, range.begin) : 0;
    return {begin, range.end < slice.graph.vertices ? greater(begin, rank_in(list, range.end)) : list.size};
  }

  WEFT_SHARED List cut(const List& list, Range range) const {
    const Range kept = positions(list, range);
    // A bitmap cannot be cut, so users of the cut list must keep to its range.
    return {list.items + kept.begin, list.bits, kept.end - kept.begin};
  }

  // Scans whichever list is cheaper: a look-up costs several times more in a list than in a bitmap.
  WEFT_SHARED Scan intersection(const List& a, const List& b, Range range, Range others) const {
    const bool swap = int64_t{b.size} * (a.bits ? 1 : 4) < int64_t{a.size} * (b.bits ? 1 : 4);
    return {cut(swap ? b : a, range), swap ? a : b, true, false, others};
  }

  WEFT_SHARED Scan prepare(const Selection& selection, Range range) const {
    Range probes = selection.probes;
    const List base = selection.parent < 0 ? row(slice.plan.probes[probes.begin++]) : sets[selection.parent];
    if (probes.begin == probes.end) return {cut(base, range), {}, false, false, probes};
    const Probe& probe = slice.plan.probes[probes.begin++];
    if (probe.absent) return {cut(base, range), row(probe), true, true, probes};
    return intersection(base, row(probe), range, probes);
  }

  // About how many vertices counting a selection has to look at.
  WEFT_SHARED int32_t scan_length(const Selection& selection) const {
    Range probes = selection.probes;
    if (probes.end - probes.begin == (selection.parent < 0 ? 1 : 0)) return 0;
    const List base = selection.parent < 0 ? row(slice.plan.probes[probes.begin++]) : sets[selection.parent];
    const Probe& probe = slice.plan.probes[probes.begin];
    return probe.absent && probes.end - probes.begin > 1 ? base.size : lesser(base.size, row(probe).size);
  }

  // Which of `count` vertices pass. `members(test)` gives the mask of those that are in a list.
  template <class Members>
  WEFT_SHARED uint32_t passing(const Scan& scan, int count, Members&& members) const {
    uint32_t mask = first_bits(count);
    List test = scan.test;
    bool absent = scan.test_absent;
    for (int at = scan.others.begin;; ++at) {
      const uint32_t found = members(test);
      mask &= absent ? ~found : found;
      if (at == scan.others.end || !mask) return mask;
      test = row(slice.plan.probes[at]);
      absent = slice.plan.probes[at].absent;
    }
  }

  // How many of the matched vertices a pool holds.
  WEFT_SHARED int32_t taken_from(const Pool& pool, Range range) const {
    int32_t taken = 0;
    for (int at = pool.exclusions.begin; at < pool.exclusions.end; ++at) {
      const Exclusion& exclusion = slice.plan.exclusions[at];
      const int32_t matched = vertex(exclusion.level);
      bool inside = matched >= range.begin && matched < range.end;
      for (int probe = exclusion.probes.begin; inside && probe < exclusion.probes.end; ++probe)
        inside = contains(row(slice.plan.probes[probe]), matched) != (slice.plan.probes[probe].absent != 0);
      taken += inside;
    }
    return taken;
  }

  // The lanes of `group` share the scan, and each gets the whole answer.
  template <class Group>
  WEFT_SHARED int32_t size_of(const Pool& pool, Group& group) const {
    const Range range = ids(pool.selection);
    Scan scan = prepare(pool.selection, range);
    int32_t size = scan.list.size;
    if (scan.has_test) {
      // One list less another is found from their intersection, which may be far cheaper.
      const bool subtract = scan.test_absent && scan.others.begin == scan.others.end;
      if (subtract) scan = intersection(scan.list, scan.test, range, scan.others);
      const int32_t passed = group.count_passing(*this, scan);
      size = subtract ? size - passed : passed;
    }
    return size - taken_from(pool, range);
  }
};

}  // namespace weft::search
