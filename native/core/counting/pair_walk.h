// The work of one root of `sum_pairs`, written once for a team of any size: a CPU thread, a block or a grid
// of warps. A team has `groups()` groups of `kLanes` lanes, and a group takes one middle vertex at a time.
#pragma once

#include "core/ops/pair_sums.h"

namespace weft {

// One team's memory. It is all zero before and after each root.
struct PairScratch {
  // For each vertex, 1 + its position in the root's row.
  int32_t* position;
  // For each end, the common neighbours that it has with the root: their number, and their bitmap.
  uint32_t* common_count;
  uint64_t* common;
  // A bitmap for each group.
  uint64_t* spare;
};

// The memory of several teams.
struct PairMemory {
  int64_t vertices, common_words, spare_words;
  uint64_t* words = nullptr;

  PairMemory(const RankedGraph& graph, int groups)
      : vertices(graph.vertices),
        common_words(graph.entries() / 64 + graph.vertices),
        spare_words(groups * divide_up<int64_t>(graph.largest_degree(), 64)) {}

  WEFT_SHARED int64_t words_per_team() const { return vertices + common_words + spare_words; }
  WEFT_SHARED PairScratch of_team(int64_t team) const {
    uint64_t* common = words + team * words_per_team();
    uint64_t* lists = common + common_words + spare_words;
    return {reinterpret_cast<int32_t*>(lists), reinterpret_cast<uint32_t*>(lists) + vertices, common,
            common + common_words};
  }
};

enum class PairPhase { mark, gather, add, clear, unmark };
inline constexpr int kPairPhases = 5;

template <class Team>
class PairWalk {
 public:
  WEFT_SHARED PairWalk(Team team, RankedView graph, const uint32_t* triangles, bool adjacent_only,
                       PairScratch scratch, int32_t root)
      : team_(team),
        graph_(graph),
        triangles_(triangles),
        adjacent_only_(adjacent_only),
        scratch_(scratch),
        root_(root),
        degree_(graph.degree(root)),
        words_(divide_up(degree_, 64)),
        first_hub_(adjacent_only ? degree_ : first_hub_of(graph, root)),
        row_(graph.offsets[root]) {}

  // The whole team must finish a phase before any of it starts the next. `add` takes every `parts`-th middle.
  WEFT_SHARED void run(PairPhase phase, PairSums& totals, int32_t part = 0, int32_t parts = 1) const {
    if (phase == PairPhase::mark || phase == PairPhase::unmark)
      return mark_neighbours(phase == PairPhase::mark);
    for (int64_t next = int64_t{team_.group()} * parts + part; next < degree_;
         next += int64_t{team_.groups()} * parts) {
      const auto at = static_cast<int32_t>(next);
      if (phase == PairPhase::add) {
        add_middle(totals, at);
      } else if (phase == PairPhase::gather) {
        for_ends(at, [&](int32_t end, int64_t) {
          team_.increment(scratch_.common_count[end]);
          team_.set_bit(bitmap_of(end), at);
          if (first_hub_ < degree_ && scratch_.position[end] == 0) gather_hubs(end);
        });
      } else {
        for_ends(at, [&](int32_t end, int64_t) {
          scratch_.common_count[end] = 0;
          bitmap_of(end)[at / 64] = 0;
          for (int32_t hub = first_hub_; hub < degree_; ++hub) bitmap_of(end)[hub / 64] = 0;
        });
      }
    }
  }

 private:
  WEFT_SHARED static uint64_t bit_of(const uint64_t* bitmap, int32_t at) {
    return bitmap[at / 64] >> at % 64 & 1;
  }

  WEFT_SHARED static bool has_bit_before(const uint64_t* bitmap, int32_t at) {
    for (int32_t word = 0; word < at / 64; ++word) {
      if (bitmap[word] != 0) return true;
    }
    return (bitmap[at / 64] & ((uint64_t{1} << at % 64) - 1)) != 0;
  }

  WEFT_SHARED uint64_t bits_in_both(const uint64_t* one, const uint64_t* other) const {
    uint64_t bits = 0;
    for (int32_t word = 0; word < words_; ++word) bits += team_.count_bits(one[word] & other[word]);
    return bits;
  }

  WEFT_SHARED uint64_t* bitmap_of(int32_t end) const {
    return scratch_.common + int64_t{end - root_ - 1} * words_;
  }

  WEFT_SHARED void mark_neighbours(bool on) const {
    for (int32_t at = team_.group() * Team::kLanes + team_.lane(); at < degree_;
         at += team_.groups() * Team::kLanes)
      scratch_.position[graph_.indices[row_ + at]] = on ? at + 1 : 0;
  }

  // Calls `visit(end, entry of middle-end)` for the wedges through the root's neighbour at a position.
  // Through a hub, it takes only the ends that are adjacent to the root.
  template <class Visit>
  WEFT_SHARED void for_ends(int32_t at, Visit&& visit) const {
    team_.poll();
    const bool adjacent_ends = adjacent_only_ || at >= first_hub_;
    const int64_t first = graph_.opposite(row_ + at) + 1,
                  last = graph_.offsets[graph_.indices[row_ + at] + 1];
    if (adjacent_ends && last - first > kSearchCost * graph_.higher_count(root_)) {
      for (int64_t own = graph_.higher[root_] + team_.lane(); own < row_ + degree_; own += Team::kLanes) {
        const int32_t end = graph_.indices[own];
        const int32_t found = position_in(graph_.indices + first, static_cast<int32_t>(last - first), end);
        if (found >= 0) visit(end, first + found);
      }
      return;
    }
    for (int64_t entry = first + team_.lane(); entry < last; entry += Team::kLanes) {
      const int32_t end = graph_.indices[entry];
      if (!adjacent_ends || scratch_.position[end] != 0) visit(end, entry);
    }
  }

  // Calls `visit(position in the root's row)` for every `step`-th neighbour of `middle` that the root has
  // too.
  template <class Visit>
  WEFT_SHARED void for_shared(int32_t middle, int32_t start, int32_t step, Visit&& visit) const {
    for (int64_t entry = graph_.offsets[middle] + start; entry < graph_.offsets[middle + 1]; entry += step) {
      const int32_t position = scratch_.position[graph_.indices[entry]];
      if (position != 0) visit(position - 1);
    }
  }

  // Hubs go into the bitmap of an end that is not adjacent to the root, but not into its count.
  WEFT_SHARED void gather_hubs(int32_t end) const {
    for (int32_t hub = first_hub_; hub < degree_; ++hub) {
      if (position_in(graph_.indices + graph_.opposite(row_ + hub) + 1, graph_.beyond(row_ + hub), end) >= 0)
        team_.set_bit(bitmap_of(end), hub);
    }
  }

  WEFT_SHARED static void add_wedge(PairSums& totals, uint64_t common, uint64_t with_middle) {
    totals.sums[PairSums::biclique].add(pairs_of(common - 1));
    totals.sums[PairSums::bicliqueWithEdge].add(with_middle * (common - 2));
    totals.sums[PairSums::wheel].add(pairs_of(with_middle));
  }

  // The lowest middle that reaches such an end adds the wedges through the hubs too.
  WEFT_SHARED void add_hub_wedges(PairSums& totals, int32_t at, uint64_t common,
                                  const uint64_t* theirs) const {
    for (int32_t hub = first_hub_; hub < degree_; ++hub) {
      if (bit_of(theirs, hub) && !has_bit_before(theirs, at))
        add_wedge(totals, common, bits_in_both(bitmap_of(graph_.indices[row_ + hub]), theirs));
    }
  }

  WEFT_SHARED void add_middle(PairSums& totals, int32_t at) const {
    const int32_t middle = graph_.indices[row_ + at];
    const uint64_t root_triangles = triangles_[row_ + at];
    // A higher middle is also an end, and has its bitmap. A lower one gets a spare, unless its row is
    // shorter.
    const bool by_row = middle < root_ && graph_.degree(middle) < words_;
    const bool by_spare = middle < root_ && !by_row && root_triangles > 0;
    uint64_t* own = middle > root_ ? bitmap_of(middle) : scratch_.spare + int64_t{team_.group()} * words_;
    if (by_spare) {
      for_shared(middle, team_.lane(), Team::kLanes, [&](int32_t bit) { team_.set_bit(own, bit); });
      team_.sync_group();
    }
    for_ends(at, [&](int32_t end, int64_t entry) {
      const bool adjacent = scratch_.position[end] != 0;
      const uint64_t* theirs = bitmap_of(end);
      uint64_t common = scratch_.common_count[end];
      for (int32_t hub = first_hub_; hub < degree_ && !adjacent; ++hub) common += bit_of(theirs, hub);
      if (common < 3 && !adjacent) return;
      uint64_t with_middle = 0;
      if (root_triangles > 0 && by_row) {
        for_shared(middle, 0, 1, [&](int32_t bit) { with_middle += bit_of(theirs, bit); });
      } else if (root_triangles > 0) {
        with_middle = bits_in_both(own, theirs);
      }
      if (!adjacent_only_) add_wedge(totals, common, with_middle);
      if (!adjacent) return add_hub_wedges(totals, at, common, theirs);
      totals.sums[PairSums::kite].add((common - 1) * (graph_.degree(middle) - 2));
      totals.sums[PairSums::gem].add((root_triangles - 1) * (triangles_[entry] - 1));
      totals.sums[PairSums::tailedClique].add(with_middle * (int64_t{degree_} + graph_.degree(end) - 6));
      totals.sums[PairSums::hattedClique].add(with_middle * (common - 2));
      totals.sums[PairSums::almostClique].add(pairs_of(with_middle));
    });
    if (!by_spare) return;
    team_.sync_group();
    for (int32_t word = team_.lane(); word < words_; word += Team::kLanes) own[word] = 0;
    team_.sync_group();
  }

  Team team_;
  RankedView graph_;
  const uint32_t* triangles_;
  bool adjacent_only_;
  PairScratch scratch_;
  int32_t root_, degree_, words_, first_hub_;
  int64_t row_;
};

}  // namespace weft
