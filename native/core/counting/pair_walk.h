// The work of one root of `sum_pairs`, written once for a team of any size: a CPU thread, a block or a grid
// of warps. A team has `groups()` groups of `kLanes` lanes, and a group takes one middle vertex at a time.
#pragma once

#include "core/ops/pair_sums.h"

namespace weft {

// One team's memory. It is all zero before and after each root.
struct PairScratch {
  // For each vertex, 1 + its position in the root's row. For another end, −1 − the position of the middle
  // that answers for its hubs.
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
    const int64_t first = int64_t{team_.group()} * parts + part, step = int64_t{team_.groups()} * parts;
    for (int64_t next = first; next < degree_; next += step) {
      const auto at = static_cast<int32_t>(next);
      if (phase == PairPhase::add) {
        add_middle(totals, at);
      } else if (phase == PairPhase::gather) {
        for_ends(at, [&](int32_t end, int64_t) {
          if (gather(end, at) == 0 && first_hub_ < degree_ && !is_adjacent(end)) gather_hubs(end, at);
        });
      } else if (adjacent_only_) {
        clear_neighbour(graph_.indices[row_ + at]);
      } else {
        for_ends(at, [&](int32_t end, int64_t) {
          scratch_.common_count[end] = 0;
          bitmap_of(end)[at / 64] = 0;
          if (first_hub_ == degree_ || scratch_.position[end] != -1 - at) return;
          scratch_.position[end] = 0;
          for (int32_t word = first_hub_ / 64; word < words_; ++word) bitmap_of(end)[word] = 0;
        });
      }
    }
    if (phase != PairPhase::add || adjacent_only_ || !is_giant(graph_, root_)) return;
    for (int64_t second = root_ + 1 + first; second < graph_.vertices; second += step)
      add_giants(totals, static_cast<int32_t>(second));
  }

 private:
  WEFT_SHARED static uint64_t bit_of(const uint64_t* bitmap, int32_t at) {
    return bitmap[at / 64] >> at % 64 & 1;
  }

  WEFT_SHARED uint64_t bits_in_both(const uint64_t* one, const uint64_t* other,
                                    int32_t first_word = 0) const {
    uint64_t bits = 0;
    for (int32_t word = first_word; word < words_; ++word) bits += team_.count_bits(one[word] & other[word]);
    return bits;
  }

  WEFT_SHARED uint64_t bits_from(int32_t at, const uint64_t* one, const uint64_t* other) const {
    if (at == degree_) return 0;
    return team_.count_bits((one[at / 64] & other[at / 64]) >> at % 64) +
           bits_in_both(one, other, at / 64 + 1);
  }

  WEFT_SHARED bool is_adjacent(int32_t vertex) const { return scratch_.position[vertex] > 0; }

  WEFT_SHARED uint64_t* bitmap_of(int32_t end) const {
    return scratch_.common + int64_t{end - root_ - 1} * words_;
  }

  WEFT_SHARED void mark_neighbours(bool on) const {
    for (int32_t at = team_.group() * Team::kLanes + team_.lane(); at < degree_;
         at += team_.groups() * Team::kLanes)
      scratch_.position[graph_.indices[row_ + at]] = on ? at + 1 : 0;
  }

  WEFT_SHARED void clear_neighbour(int32_t end) const {
    if (end < root_) return;
    scratch_.common_count[end] = 0;
    for (int32_t word = team_.lane(); word < words_; word += Team::kLanes) bitmap_of(end)[word] = 0;
  }

  // Calls `visit(end, entry of middle-end)` for the wedges through the root's neighbour at a position.
  // Through a hub, it takes only the ends that are adjacent to the root.
  template <class Visit>
  WEFT_SHARED void for_ends(int32_t at, Visit&& visit) const {
    team_.poll();
    const bool adjacent_ends = adjacent_only_ || at >= first_hub_;
    if (adjacent_ends && triangles_[row_ + at] == 0) return;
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
      if (!adjacent_ends || is_adjacent(end)) visit(end, entry);
    }
  }

  // Calls `visit(position in the root's row)` for every `step`-th neighbour of `middle` that the root has
  // too.
  template <class Visit>
  WEFT_SHARED void for_shared(int32_t middle, int32_t start, int32_t step, Visit&& visit) const {
    for (int64_t entry = graph_.offsets[middle] + start; entry < graph_.offsets[middle + 1]; entry += step) {
      const int32_t position = scratch_.position[graph_.indices[entry]];
      if (position > 0) visit(position - 1);
    }
  }

  // Returns how many middles had reached the end before this one.
  WEFT_SHARED uint32_t gather(int32_t end, int32_t at) const {
    team_.set_bit(bitmap_of(end), at);
    return team_.increment(scratch_.common_count[end]);
  }

  // For an end that is not adjacent to the root, and the first middle to reach it.
  WEFT_SHARED void gather_hubs(int32_t end, int32_t at) const {
    scratch_.position[end] = -1 - at;
    const int32_t *const row = graph_.indices + graph_.offsets[end],
                         lowest = graph_.indices[row_ + first_hub_];
    if (degree_ - first_hub_ > 2) {
      // Giants are few, and end every row.
      for (int32_t place = graph_.degree(end) - 1; place >= 0 && row[place] >= lowest; --place) {
        if (is_adjacent(row[place])) gather(end, scratch_.position[row[place]] - 1);
      }
      return;
    }
    for (int32_t hub = first_hub_; hub < degree_; ++hub) {
      if (position_in(row, graph_.degree(end), graph_.indices[row_ + hub]) >= 0) gather(end, hub);
    }
  }

  // A middle among so many common neighbours, and adjacent to so many of them.
  struct Wedge {
    uint64_t common, with_middle;
  };

  WEFT_SHARED static void add_wedge(PairSums& totals, Wedge all, Wedge less = {1, 0}) {
    totals.sums[PairSums::biclique].add(pairs_of(all.common - 1) - pairs_of(less.common - 1));
    totals.sums[PairSums::bicliqueWithEdge].add(all.with_middle * (all.common - 2) -
                                                less.with_middle * (less.common - 2));
    totals.sums[PairSums::wheel].add(pairs_of(all.with_middle) - pairs_of(less.with_middle));
  }

  // What lies among the hubs alone is left to `add_giants`.
  WEFT_SHARED void add_hub_wedges(PairSums& totals, uint64_t common, const uint64_t* theirs) const {
    const uint64_t hubs = bits_from(first_hub_, theirs, theirs);
    for (int32_t hub = first_hub_; hub < degree_ && hubs > 0; ++hub) {
      if (!bit_of(theirs, hub)) continue;
      const uint64_t* own = bitmap_of(graph_.indices[row_ + hub]);
      add_wedge(totals, {common, bits_in_both(own, theirs)}, {hubs, bits_from(first_hub_, own, theirs)});
    }
  }

  // The root and two higher giants, with each pair of their common neighbours that are not both giants.
  WEFT_SHARED void add_giants(PairSums& totals, int32_t second) const {
    if (scratch_.common_count[second] < 2) return;
    const int32_t first_giant = first_giant_of(graph_, root_);
    const Neighbours above = graph_.template above<false>(second);
    for (int64_t next = second + 1 + team_.lane(); next < graph_.vertices; next += Team::kLanes) {
      team_.poll();
      const auto third = static_cast<int32_t>(next);
      if (scratch_.common_count[third] < 2) continue;
      const uint64_t *one = bitmap_of(second), *other = bitmap_of(third);
      const uint64_t pairs =
          pairs_of(bits_in_both(one, other)) - pairs_of(bits_from(first_giant, one, other));
      const uint64_t edges =
          is_adjacent(second) + is_adjacent(third) + (position_in(above.items, above.count, third) >= 0);
      totals.sums[PairSums::biclique].add(3 * pairs);
      totals.sums[PairSums::bicliqueWithEdge].add(2 * edges * pairs);
      totals.sums[PairSums::wheel].add(pairs_of(edges) * pairs);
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
      const bool adjacent = is_adjacent(end);
      const uint64_t* theirs = bitmap_of(end);
      const uint64_t common = scratch_.common_count[end];
      if (common < 3 && !adjacent) return;
      uint64_t with_middle = 0;
      if (root_triangles > 0 && by_row) {
        for_shared(middle, 0, 1, [&](int32_t bit) { with_middle += bit_of(theirs, bit); });
      } else if (root_triangles > 0) {
        with_middle = bits_in_both(own, theirs);
      }
      if (at >= first_hub_) {
        add_wedge(totals, {common, with_middle},
                  {bits_from(first_hub_, theirs, theirs), bits_from(first_hub_, own, theirs)});
      } else if (!adjacent_only_) {
        add_wedge(totals, {common, with_middle});
      }
      if (first_hub_ < degree_ && scratch_.position[end] == -1 - at) add_hub_wedges(totals, common, theirs);
      if (!adjacent) return;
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
