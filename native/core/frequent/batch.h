// Candidates of one size, laid out for the search: what each inherits from the patterns that it contains, and
// a plan for each of its parts.
#pragma once

#include <span>

#include "core/frequent/growth.h"
#include "core/frequent/seeker.h"

namespace weft::frequent {

struct Batch {
  // Takes as many of the candidates as have bitmaps of `most_words`, and at least one.
  Batch(ThreadPool& pool, const LabelledGraph& graph, std::span<const Candidate> candidates,
        int32_t threshold, int64_t most_words);

  int64_t size() const { return ceilings.size(); }
  // Its ceiling is its support, or is below the threshold.
  bool is_settled(int64_t pattern) const;
  std::span<const uint32_t> refuted_of(int64_t pattern) const;

  // Where each pattern's parts and words begin, and where the last one's end.
  std::vector<int32_t> first_parts{0}, first_words{0};
  Array<Part> parts;
  Array<Level> levels;
  Array<Tie> ties;
  Array<uint32_t> refuted, confirmed;
  Array<Tally> tallies;
  Array<int32_t> ceilings;
  // Points into the arrays above.
  Ledger ledger;
};

}  // namespace weft::frequent
