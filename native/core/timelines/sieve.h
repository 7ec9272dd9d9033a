// Chooses the rows that a search starts from. Every match has a row for the pattern's *root* edge, and one
// for a *partner* edge that meets it at the *centre*. Both are in the centre's own lists, which are read in
// order. A row is marked if it has a partner with which both far ends can go on in time, and meet if the
// pattern has them meet. Each test lets through all that may match, and spares the next, which reads more
// memory, most of the rest.
#pragma once

#include "core/timelines/query.h"

namespace weft::timelines {

// How far from one edge's time another's may lie.
struct Leeway {
  double back, forth;
  int32_t ticks_back, ticks_forth;

  WEFT_SHARED uint64_t eras_around(int tick) const {
    return Clock::eras(tick - ticks_back, tick + ticks_forth);
  }
};

// An edge that goes on from a far end. There is none if its lists are null.
struct Onward {
  Lists lists;
  Leeway from_root, from_partner;

  WEFT_SHARED uint64_t eras_between(int root_tick, int partner_tick) const {
    return from_root.eras_around(root_tick) & from_partner.eras_around(partner_tick);
  }
};

struct Sieve {
  // With more rows than this in a period, the search is the better judge: it can start from the other end.
  static constexpr int kMostRead = 32;

  // Those in which the onward edges may lie. Each is a run.
  struct Eras {
    uint64_t beyond_root, beyond_partner;
  };

  // A row, with the head of its far end.
  struct Root {
    int32_t other, tick;
    Head head;
  };

  // How many edges of the pattern lead from one far end to the other, by way of the onward edges.
  enum class Apart { none, one, two, more };

  Clock clock;
  // Without times, a row lies in one era at its source and in another at its target.
  bool timed;
  int32_t vertices;
  int64_t rows;
  // A pattern of one edge has no partners.
  Lists roots, partners;
  Leeway partner_leeway;
  Onward beyond_root, beyond_partner;
  Apart apart;
  // Whether the edge beyond the root must be earlier than that beyond the partner.
  bool ordered;
  const uint8_t *allowed_rows, *allowed_centres, *allowed_ends;

  // Calls `take(row, is_in_time)` with the rows of a range that lie from `first` to `last`, and with some
  // that do not, until it returns true. True if it did, or if there are too many.
  template <class Take>
  WEFT_SHARED static bool any_row(const Entry* entries, Range range, double first, double last, Take&& take) {
    constexpr int kFew = 6;
    if (range.length() > kFew) {
      range.begin = first_not(entries, range, [&](double time) { return time < first; });
      if (range.length() > kMostRead && entries[range.begin + kMostRead].time <= last) return true;
      for (int64_t at = range.begin; at < range.end && entries[at].time <= last; ++at)
        if (take(entries[at], true)) return true;
      return false;
    }
    for (int64_t at = range.begin; at < range.end; ++at)
      if (take(entries[at], (first <= entries[at].time) & (entries[at].time <= last))) return true;
    return false;
  }

  // The tests, from the cheapest.
  WEFT_SHARED bool has_partners(int32_t centre, const Entry& row, int tick) const {
    return (row.time < kNever) &
           (!partners.heads || (partners.heads[centre].eras & partner_leeway.eras_around(tick)));
  }

  WEFT_SHARED Root root_of(const Entry& row, int tick) const {
    return {row.other, tick,
            beyond_root.lists.heads ? beyond_root.lists.heads[row.other] : Head{~uint64_t{0}, 0, 0}};
  }

  WEFT_SHARED bool goes_on(const Root& root) const {
    return root.head.eras & beyond_root.from_root.eras_around(root.tick);
  }

  WEFT_SHARED bool is_allowed(int32_t centre, const Entry& row) const {
    return (!allowed_centres || allowed_centres[centre]) && (!allowed_ends || allowed_ends[row.other]) &&
           (!allowed_rows || allowed_rows[row.row]);
  }

  template <class Take>
  WEFT_SHARED bool any_partner(int32_t centre, const Entry& row, int tick, Take&& take) const {
    return !partners.heads ||
           any_row(partners.entries, partners.around(centre, partner_leeway.eras_around(tick)),
                   row.time - partner_leeway.back, row.time + partner_leeway.forth, take);
  }

  WEFT_SHARED bool ends_suit(const Root& root, const Entry& partner) const {
    return ((partner.other == root.other) == (apart == Apart::none)) &
           ((apart != Apart::one) | root.head.may_lead_to(partner.other));
  }

  WEFT_SHARED bool heads_suit(const Root& root, const Entry& partner, Eras& eras) const {
    const int tick = clock.tick(partner.time);
    eras = {beyond_root.eras_between(root.tick, tick), beyond_partner.eras_between(root.tick, tick)};
    const uint64_t own = root.head.eras & eras.beyond_root;
    const bool fits = own != 0;
    if (!beyond_partner.lists.heads) return fits;
    const Head head = beyond_partner.lists.heads[partner.other];
    if (apart == Apart::one) return fits & (!timed | ((own & head.eras) != 0)) & head.may_lead_to(root.other);
    // A mask and its negative together have every bit from its lowest up.
    if (ordered) eras.beyond_partner &= own | (0 - own);
    return fits & ((head.eras & eras.beyond_partner) != 0) &
           ((apart != Apart::two) | ((head.others & root.head.others) != 0));
  }

  WEFT_SHARED bool rows_suit(const Entry& row, const Entry& partner, const Eras& eras) const {
    constexpr uint64_t kAll = ~uint64_t{0};
    double earliest = kNever;
    // The hashed bits of the vertices that an onward edge can reach.
    const auto reached = [&](const Onward& onward, int32_t vertex, uint64_t in_eras, double not_before) {
      if (!onward.lists.heads) return kAll;
      uint64_t bits = 0;
      const auto note = [&](const Entry& entry, bool is_in_time) {
        bits |= hashed_bit<uint64_t>(entry.other) * is_in_time;
        earliest = lesser(earliest, is_in_time ? entry.time : kNever);
        return false;
      };
      const double first = greater(row.time - onward.from_root.back, partner.time - onward.from_partner.back);
      const double last = lesser(row.time + onward.from_root.forth, partner.time + onward.from_partner.forth);
      return any_row(onward.lists.entries, onward.lists.around(vertex, in_eras), greater(first, not_before),
                     last, note)
                 ? kAll
                 : bits;
    };
    const uint64_t own = reached(beyond_root, row.other, eras.beyond_root, -kNever);
    if (!(own & (apart == Apart::one ? hashed_bit<uint64_t>(partner.other) : kAll))) return false;
    const uint64_t wanted = apart == Apart::one   ? hashed_bit<uint64_t>(row.other)
                            : apart == Apart::two ? own
                                                  : kAll;
    return wanted & reached(beyond_partner, partner.other, eras.beyond_partner,
                            ordered && earliest < kNever ? earliest : -kNever);
  }
};

// Chooses the root and the partner that test the most, and notes the root in the query.
Sieve plan_sieve(const Timelines& timelines, Query& query);

}  // namespace weft::timelines
