// When the rows of a ranking's training part took place. A row with no time counts as the earliest.
#pragma once

#include <cstdint>
#include <span>

#include "core/views/group_rows.h"

namespace weft {

// Flags the rows whose value is above 0, whose entry in `parts` is one of the bits of `part_mask`, and whose
// pair is in `matrix`. Without `parts` or without `matrix`, that test is passed.
Array<uint8_t> flag_rows(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& parts,
                         uint32_t part_mask, const Csr* matrix);

struct TimeSpan {
  double first, last;
};

// Of the flagged rows, but for stray times: those further from the middle 98% than that is long. Otherwise
// one row dated 2099 would make all the others old. Both are 0 if no row has a time.
TimeSpan time_span(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& flags);

// Weighs a time by 2^(−age / half_life). What is later than `now` has the age 0. A half-life of 0 stands for
// no decay.
struct Decay {
  double now, half_life;
};

// The weights of each column's flagged rows, summed. Threads do not change the sums.
void column_activity(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& flags, Decay decay,
                     std::span<double> sums);

// The same for each pair.
Csr decayed_pairs(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& flags, Decay decay);

// Each user's flagged rows, with their repeats, by time and then as given.
Csr timeline_of(ThreadPool& pool, const PairList& pairs, const Array<const uint8_t>& flags);

// Columns by users. A value is the entry's place in its user's row of the timeline.
Csr timeline_places(ThreadPool& pool, const Csr& timeline);

// `matrix`, with the value ratio^n where n other items of the user's have a later row than the entry's item.
Csr stepped_entries(ThreadPool& pool, const Csr& matrix, const Csr& timeline, double ratio);

}  // namespace weft
