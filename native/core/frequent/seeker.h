// Minimum-image support: the fewest graph vertices that any one vertex of a pattern stands for in its
// matches. Vertices that a symmetry swaps stand for the same ones, and form a part. For each part, a graph
// vertex is confirmed, refuted or open, and a search for one match from an open one decides it. The least
// number that any part has left is a ceiling, which is the support once every part has confirmed as many. So
// most vertices are never searched from, and a search that runs long is put off, since it may not be needed.
//
// A failure goes straight back to the latest level that had a share in it. Leaves come last and are a
// bipartite matching, so that their arrangements are never tried one by one.
#pragma once

#include "core/atomic.h"
#include "core/csr.h"
#include "core/frequent/sets.h"

namespace weft::frequent {

// A level's vertex is a neighbour of an earlier level's, in this relation.
struct Tie {
  uint8_t level, relation;
};

struct Level {
  // Counted from the pattern's first.
  uint8_t part;
  uint8_t first_tie, ties;
  // Unless 0, an earlier level that a symmetry swaps with this one, and whose vertex must be the greater.
  uint8_t twin;
};

// With the plan for searching from it, whose level 0 it is.
struct Part {
  // The bit of vertex v is in the word `origin + v / 32`.
  int32_t origin;
  int32_t low, high;
  int32_t pattern, first_part;
  uint8_t levels, first_leaf;
};

struct Tally {
  int32_t unrefuted, confirmed;
};

// What is known of a batch of patterns, on either device.
struct Ledger {
  CsrView graph;
  int32_t threshold;
  // The levels and the ties that are set aside for each part.
  int32_t stride;
  const Part* parts;
  const Level* levels;
  const Tie* ties;
  uint32_t *refuted, *confirmed;
  Tally* tallies;
  int32_t* ceilings;

  // Whether deciding more of its vertices could change the answer.
  WEFT_SHARED bool wants(int32_t part) const {
    const int32_t ceiling = load_shared(ceilings + parts[part].pattern);
    return ceiling >= threshold && load_shared(&tallies[part].confirmed) < ceiling;
  }
};

// One search from each open vertex of some parts. A task is one slice of one part's vertices.
struct Round {
  Ledger ledger;
  const int32_t* parts;
  int64_t part_count, slices;
  // A search is put off after this many steps.
  int64_t patience;

  WEFT_SHARED int64_t tasks() const { return part_count * slices; }
};

class Seeker {
 public:
  WEFT_SHARED void take(const Round& round, int64_t task) {
    root_part_ = round.parts[task % round.part_count];
    part_ = round.ledger.parts[root_part_];
    levels_ = round.ledger.levels + int64_t{root_part_} * round.ledger.stride;
    ties_ = round.ledger.ties + int64_t{root_part_} * round.ledger.stride;
    const int64_t slice = task / round.part_count, size = part_.high - part_.low;
    low_ = part_.high - static_cast<int32_t>(size * (slice + 1) / round.slices);
    high_ = part_.high - static_cast<int32_t>(size * slice / round.slices);
    depth_ = 0;
  }

  // Places or gives up one level. False when the task is over.
  WEFT_SHARED bool advance(const Round& round) {
    const Ledger& ledger = round.ledger;
    if (depth_ == 0 && !pick_root(round)) return false;
    const bool placed = depth_ < part_.first_leaf ? place_inner(ledger) : place_leaf(ledger);
    is_new_ = placed;
    if (!placed) {
      jump_back(ledger);
    } else if (++depth_ == part_.levels) {
      confirm_match(ledger);
      depth_ = 0;
    }
    if (++steps_ > give_up_at_) depth_ = 0;
    return true;
  }

  WEFT_SHARED bool is_between_roots() const { return depth_ == 0; }
  WEFT_SHARED int64_t steps() const { return steps_; }

 private:
  // Read from its end, where the vertices with the most neighbours are.
  struct Row {
    const int32_t* first;
    int32_t length;

    WEFT_SHARED int32_t count_below(int32_t vertex) const {
      if (length == 0) return 0;
      const int32_t* base = first;
      for (int32_t left = length; left > 1; left -= left / 2) base += base[left / 2] < vertex ? left / 2 : 0;
      return static_cast<int32_t>(base - first) + (*base < vertex);
    }

    WEFT_SHARED bool holds(int32_t vertex) const {
      const int32_t at = count_below(vertex);
      return at < length && first[at] == vertex;
    }
  };

  WEFT_SHARED Row row_of(const Ledger& ledger, Tie tie) const {
    const int64_t* offsets =
        ledger.graph.offsets + int64_t{tie.relation} * ledger.graph.columns + match_[tie.level];
    return {ledger.graph.indices + offsets[0], static_cast<int32_t>(offsets[1] - offsets[0])};
  }

  WEFT_SHARED int32_t part_at(int level) const { return part_.first_part + levels_[level].part; }

  // The row's next vertex that the part has not refuted, or −1.
  WEFT_SHARED int32_t next_of(const Ledger& ledger, const Part& part, Row& row) {
    while (row.length > 0) {
      const int32_t vertex = row.first[--row.length];
      if (vertex < part.low || vertex >= part.high) break;
      ++steps_;
      if (!has(load_shared(ledger.refuted + part.origin + (vertex >> 5)), vertex & 31)) return vertex;
    }
    return -1;
  }

  // The level before `end` that holds the vertex, or −1.
  WEFT_SHARED int holder_of(int32_t vertex, int end) const {
    int holder = -1;
    for (int level = 0; level < end; ++level) holder = match_[level] == vertex ? level : holder;
    return holder;
  }

  WEFT_SHARED bool pick_root(const Round& round) {
    const Ledger& ledger = round.ledger;
    if (!ledger.wants(root_part_)) return false;
    while (low_ < high_) {
      const int32_t word = (high_ - 1) >> 5, first = word << 5, at = part_.origin + word;
      Set open = ~(load_shared(ledger.refuted + at) | load_shared(ledger.confirmed + at));
      if (high_ - first < 32) open &= all_below(high_ - first);
      if (low_ > first) open &= ~all_below(low_ - first);
      if (!open) {
        high_ = first;
        continue;
      }
      high_ = match_[0] = first + last_of(open);
      give_up_at_ = steps_ + round.patience;
      depth_ = 1;
      return is_new_ = true;
    }
    return false;
  }

  WEFT_SHARED bool place_inner(const Ledger& ledger) {
    const Level level = levels_[depth_];
    const Part& part = ledger.parts[part_at(depth_)];
    const Tie* ties = ties_ + level.first_tie;
    Row row = rows_[depth_];
    Set culprits = culprits_[depth_];
    if (is_new_) {
      // What fails for the order of twins fails only below this root.
      culprits = level.twin ? only(level.twin) | only(0) : 0;
      for (int at = 0; at < level.ties; ++at) {
        const Row other = row_of(ledger, ties[at]);
        if (at == 0 || other.length < row.length) row = other;
        culprits |= only(ties[at].level);
      }
      row.length = row.count_below(level.twin ? match_[level.twin] : part.high);
    }
    int32_t vertex;
    while ((vertex = next_of(ledger, part, row)) >= 0) {
      bool is_tied = true;
      for (int at = 0; level.ties > 1 && is_tied && at < level.ties; ++at) {
        const Row other = row_of(ledger, ties[at]);
        is_tied = other.first == row.first || other.holds(vertex);
      }
      if (!is_tied) continue;
      const int holder = holder_of(vertex, depth_);
      if (holder < 0) break;
      culprits |= only(holder);
    }
    match_[depth_] = vertex;
    rows_[depth_] = row;
    culprits_[depth_] = culprits;
    return vertex >= 0;
  }

  // Looks for a free vertex for this leaf, or else for a leaf that holds one which it could have, and so on.
  WEFT_SHARED bool place_leaf(const Ledger& ledger) {
    Row row = row_of(ledger, ties_[levels_[depth_].first_tie]);
    row.length = row.count_below(ledger.parts[part_at(depth_)].high);
    rows_[depth_] = row;
    Set culprits = 0, met = only(depth_);
    for (Set waiting = met; waiting;) {
      int leaf = last_of(waiting);
      waiting &= ~only(leaf);
      culprits |= only(ties_[levels_[leaf].first_tie].level);
      const Part& part = ledger.parts[part_at(leaf)];
      row = rows_[leaf];
      for (int32_t vertex; (vertex = next_of(ledger, part, row)) >= 0;) {
        const int holder = holder_of(vertex, depth_);
        if (holder < 0) {
          for (; leaf != depth_; leaf = askers_[leaf]) {
            const int32_t freed = match_[leaf];
            match_[leaf] = vertex;
            vertex = freed;
          }
          match_[leaf] = vertex;
          return true;
        }
        if (holder < part_.first_leaf) {
          culprits |= only(holder);
        } else if (!has(met, holder)) {
          met |= only(holder);
          waiting |= only(holder);
          askers_[holder] = static_cast<uint8_t>(leaf);
        }
      }
    }
    culprits_[depth_] = culprits;
    return false;
  }

  WEFT_SHARED void jump_back(const Ledger& ledger) {
    const Set culprits = culprits_[depth_];
    depth_ = last_of(culprits);
    const Set others = culprits & ~only(depth_);
    culprits_[depth_] |= others;
    // A vertex that failed with no help from any other fails in every match.
    if (!others) refute(ledger, part_at(depth_), match_[depth_]);
  }

  // True if the bit was clear.
  static WEFT_SHARED bool mark(uint32_t* bitmaps, const Part& part, int32_t vertex) {
    uint32_t* word = bitmaps + part.origin + (vertex >> 5);
    return !has(load_shared(word), vertex & 31) && !has(or_shared(word, only(vertex & 31)), vertex & 31);
  }

  static WEFT_SHARED void refute(const Ledger& ledger, int32_t at, int32_t vertex) {
    const Part& part = ledger.parts[at];
    if (!mark(ledger.refuted, part, vertex)) return;
    const int32_t left = add_shared(&ledger.tallies[at].unrefuted, -1) - 1;
    int32_t* ceiling = ledger.ceilings + part.pattern;
    for (int32_t held = load_shared(ceiling); held > left;) held = swap_if(ceiling, held, left);
  }

  WEFT_SHARED void confirm_match(const Ledger& ledger) {
    Set fresh = 0;
    for (int level = 0; level < part_.levels; ++level) {
      const int32_t at = part_at(level);
      if (!ledger.wants(at)) continue;
      const Part& part = ledger.parts[at];
      int32_t added = mark(ledger.confirmed, part, match_[level]);
      fresh |= Set{added != 0} << level;
      // Any free neighbour would do for a leaf. Those of a vertex that was met before are mostly known.
      if (level >= part_.first_leaf && has(fresh, ties_[levels_[level].first_tie].level)) {
        Row row = rows_[level];
        for (int32_t vertex; (vertex = next_of(ledger, part, row)) >= 0;)
          added += holder_of(vertex, part_.levels) < 0 && mark(ledger.confirmed, part, vertex);
      }
      if (added) add_shared(&ledger.tallies[at].confirmed, added);
    }
  }

  Part part_;
  const Level* levels_;
  const Tie* ties_;
  int32_t root_part_;
  // The roots that are left.
  int32_t low_, high_;
  int depth_ = 0;
  // The level was reached from above, and has tried nothing yet.
  bool is_new_;
  int64_t steps_ = 0, give_up_at_;

  int32_t match_[kMostVertices];
  Row rows_[kMostVertices];
  // The earlier levels that have had a share in each level's failures.
  Set culprits_[kMostVertices];
  // The leaf that wants each leaf's vertex.
  uint8_t askers_[kMostVertices];
};

}  // namespace weft::frequent
