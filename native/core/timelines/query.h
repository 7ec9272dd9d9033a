// What a search over rows looks for, and the tests of a partial match. The pattern's vertices and edges are
// *slots*, which hold the graph's vertices and rows. A set of slots is a bit mask.
#pragma once

#include "core/timelines/timelines.h"

namespace weft::timelines {

// As in electron/common/backend/row-search-ops.ts. Edge i has the slot kMostVertices + i.
inline constexpr int kMostVertices = 8, kMostEdges = 16, kSlots = kMostVertices + kMostEdges;

WEFT_SHARED constexpr uint32_t slot_bit(int slot) { return 1u << slot; }
WEFT_SHARED constexpr uint32_t edge_bit(int edge) { return slot_bit(kMostVertices + edge); }

struct Edge {
  int32_t from, to;
  bool directed;
  // Optional: 0 for each row that may not stand for it.
  const uint8_t* allowed;

  WEFT_SHARED Way way_at(int end) const { return !directed ? kEither : end == from ? kOut : kIn; }
  WEFT_SHARED int opposite(int end) const { return from + to - end; }
};

// Compares left with factor × right. Without values, what the slots hold is compared. NaN passes nothing.
struct Comparison {
  int32_t left, right;
  const double *left_values, *right_values;
  double factor;
  // Bits for below, equal and above.
  int32_t outcomes;
};

// Which of the rows that join the same two vertices an edge may take: any, the first, or (but for the first
// edge of a ring in order) the first after that of the edge before it.
enum class Parallels { each, first, earliest };

WEFT_SHARED double lesser(double a, double b) { return a < b ? a : b; }
WEFT_SHARED double greater(double a, double b) { return a > b ? a : b; }

// A window is tested on differences of times. A sum with this loses no time to rounding that the test lets
// in.
WEFT_SHARED double widened(double within) { return within * (1 + 1e-9); }

// The times that an edge may have: strictly between two, and no further than `within` from `first` and
// `last`.
struct Period {
  double after = -kNever, before = kNever, first = kNever, last = -kNever, within = kNever;

  WEFT_SHARED bool is_early(double time) const { return (time <= after) | (last - time > within); }
  WEFT_SHARED bool is_late(double time) const { return (time >= before) | (time - first > within); }

  WEFT_SHARED Range rows_in(const Entry* entries, Range all) const {
    const int64_t begin = first_not(entries, all, [&](double time) { return is_early(time); });
    if (begin == all.end || is_late(entries[begin].time)) return {begin, begin};
    // Most periods hold few rows, even in a long list.
    int64_t known = 1;
    while (all.end - begin > 4 * known && !is_late(entries[begin + 4 * known - 1].time)) known *= 4;
    const Range rest{begin + known, all.end - begin > 4 * known ? begin + 4 * known - 1 : all.end};
    return {begin, first_not(entries, rest, [&](double time) { return !is_late(time); })};
  }

  WEFT_SHARED uint64_t eras(const Clock& clock) const {
    return Clock::eras(clock.tick(greater(after, last - widened(within))),
                       clock.tick(lesser(before, first + widened(within))));
  }
};

struct Query {
  Lists lists[kWays];
  Clock clock;
  int32_t graph_vertices;
  bool timed, in_order;
  double within;
  Parallels parallels;
  int32_t vertices, edge_count, ban_count, comparison_count, rival_count;
  Edge edges[kMostEdges];
  // For each vertex: 0 for each of the graph's that may not stand for it, if any, and its edges.
  const uint8_t* allowed[kMostVertices];
  int8_t degrees[kMostVertices], edges_at[kMostVertices][kMostEdges];
  // The slots that have more to pass than time and shape.
  uint32_t tested;
  // Edges that must be absent.
  const Edge* bans;
  const Comparison* comparisons;
  // Permutations of the slots, under which a match's rows may be a match again. Only the least is kept.
  const int32_t* rivals;
  const int32_t* sources;
  // The edge that a search without an anchor starts with, and the end at which its rows are listed.
  struct {
    int32_t edge, centre;
  } root;

  WEFT_SHARED uint32_t all_slots() const {
    return (slot_bit(vertices) - 1) | (edge_bit(edge_count) - edge_bit(0));
  }

  // The rows at a vertex in a period. `other`, unless negative, is the only vertex that they need lead to.
  WEFT_SHARED Range rows_at(Way way, int32_t vertex, int32_t other, Period period) const {
    if (!timed && other < 0) return lists[way].of(vertex);
    if (!timed) period = {other - 0.5, other + 0.5};
    const Head head = lists[way].heads[vertex];
    const uint64_t eras = period.eras(clock);
    if (!(head.eras & eras) || (other >= 0 && !head.may_lead_to(other))) return {};
    return period.rows_in(lists[way].entries, lists[way].around(vertex, eras));
  }

  // The end of an edge whose vertex has the shorter list.
  WEFT_SHARED int quieter_end(const Edge& edge, const int32_t* held) const {
    const auto length_at = [&](int end) { return lists[edge.way_at(end)].of(held[end]).length(); };
    return length_at(edge.from) <= length_at(edge.to) ? edge.from : edge.to;
  }

  // The first row that could stand for the edge, with or without a time, or −1.
  WEFT_SHARED int32_t first_row(const Edge& edge, const int32_t* held) const {
    const int near = quieter_end(edge, held);
    const Way way = edge.way_at(near);
    const int32_t other = held[edge.opposite(near)];
    if (!lists[way].heads[held[near]].may_lead_to(other)) return -1;
    const Range range = timed ? lists[way].of(held[near]) : rows_at(way, held[near], other, {});
    for (int64_t at = range.begin; at < range.end; ++at) {
      const Entry entry = lists[way].entries[at];
      if (entry.other == other && (!edge.allowed || edge.allowed[entry.row])) return entry.row;
    }
    return -1;
  }

  // The earliest or the latest row in a period between the ends of an edge. There must be one.
  WEFT_SHARED Entry outermost_row(const Edge& edge, const int32_t* held, const Period& period,
                                  bool earliest) const {
    const int near = quieter_end(edge, held);
    const Lists& own = lists[edge.way_at(near)];
    const auto is_before = [&](double time) {
      return earliest ? period.is_early(time) : !period.is_late(time);
    };
    const Entry* entry = own.entries + first_not(own.entries, own.of(held[near]), is_before) - !earliest;
    while (entry->other != held[edge.opposite(near)]) entry += earliest ? 1 : -1;
    return *entry;
  }

  // Whether the conditions hold that the `added` slots have just completed.
  WEFT_SHARED bool passes(const int32_t* held, uint32_t filled, uint32_t added) const {
    const auto is_due = [&](uint32_t slots) { return (slots & added) && (slots & filled) == slots; };
    for (int vertex = 0; vertex < vertices; ++vertex)
      if ((added & slot_bit(vertex)) && allowed[vertex] && !allowed[vertex][held[vertex]]) return false;
    for (int at = 0; at < edge_count; ++at) {
      if (!(added & edge_bit(at))) continue;
      const int32_t row = held[kMostVertices + at];
      if (edges[at].allowed && !edges[at].allowed[row]) return false;
      if (parallels == Parallels::first && first_row(edges[at], held) != row) return false;
    }
    for (int at = 0; at < comparison_count; ++at) {
      const Comparison& one = comparisons[at];
      if (!is_due(slot_bit(one.left) | slot_bit(one.right))) continue;
      const double left = one.left_values ? one.left_values[held[one.left]] : held[one.left];
      const double right =
          one.factor * (one.right_values ? one.right_values[held[one.right]] : held[one.right]);
      if (!(one.outcomes & ((left < right) | (left == right) << 1 | (left > right) << 2))) return false;
    }
    for (int at = 0; at < ban_count; ++at)
      if (is_due(slot_bit(bans[at].from) | slot_bit(bans[at].to)) && first_row(bans[at], held) >= 0)
        return false;
    return true;
  }

  WEFT_SHARED bool has_lesser_rival(const int32_t* held) const {
    for (int at = 0; at < rival_count; ++at) {
      int32_t rival[kSlots];
      for (int slot = 0; slot < kSlots; ++slot) rival[slot] = held[rivals[at * kSlots + slot]];
      int slot = 0;
      while (slot < kSlots - 1 && rival[slot] == held[slot]) ++slot;
      bool fits = rival[slot] < held[slot];
      for (int edge = 0; fits && edge < edge_count; ++edge)
        fits = !edges[edge].directed || sources[rival[kMostVertices + edge]] == rival[edges[edge].from];
      if (fits && passes(rival, all_slots(), all_slots())) return true;
    }
    return false;
  }
};

}  // namespace weft::timelines
