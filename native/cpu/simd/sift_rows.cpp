// Each of the sieve's tests runs over a whole batch, with no branch on its outcome, and asks for what the
// next will read. The processor then waits for many reads at once, and works meanwhile.
#include "cpu/simd/sift_rows.h"

#include "core/prefetch.h"

namespace weft::cpu {
namespace {

using namespace timelines;

constexpr int kBatch = 512;

class Batch {
 public:
  Batch(const Sieve& sieve, uint32_t* marks) : sieve_(sieve), marks_(marks) {}

  // `centre` is that of the first row.
  void sift(int64_t begin, int size, int32_t centre) {
    begin_ = begin;
    rows_ = sieve_.roots.entries + begin;
    const int count = keep_roots(find_candidates(size, centre));
    for (int at = 0; at < count;) {
      int paired = 0;
      for (; at < count && paired < kBatch; ++at) {
        const Candidate one = candidates_[at];
        const auto put_off = [&](const Entry& partner, bool is_in_time) {
          const bool passes = is_in_time & sieve_.ends_suit(roots_[one.place], partner);
          fetch_head(sieve_.beyond_partner, partner, passes);
          pairs_[paired].partner = &partner;
          pairs_[paired].place = one.place;
          paired += passes;
          return false;
        };
        const Entry& row = rows_[one.place];
        if (sieve_.is_allowed(one.centre, row) && sieve_.any_partner(one.centre, row, one.tick, put_off))
          mark(one.place, true);
      }
      sift_pairs(paired);
    }
  }

 private:
  struct Candidate {
    int32_t centre;
    uint16_t place, tick;
  };
  struct Pair {
    const Entry* partner;
    int place;
    Sieve::Eras eras;
  };

  static void fetch_head(const Onward& onward, const Entry& row, bool is_wanted) {
    if (onward.lists.heads) prefetch(onward.lists.heads + (row.other & -int{is_wanted}));
  }

  static void fetch_rows(const Onward& onward, const Entry& row, uint64_t eras) {
    if (onward.lists.heads) onward.lists.prefetch_around(row.other, eras);
  }

  uint32_t& word_of(int place) const { return marks_[(begin_ + place) / 32]; }
  void mark(unsigned place, bool passes) const { word_of(place) |= uint32_t{passes} << place % 32; }
  bool is_marked(unsigned place) const { return word_of(place) >> place % 32 & 1; }

  int find_candidates(int size, int32_t centre) {
    int count = 0;
    for (int place = 0; place < size; ++centre) {
      for (int line = 0; line < 3; ++line) {
        prefetch(rows_ + place + 256 + 4 * line);
        if (sieve_.partners.heads)
          prefetch(sieve_.partners.entries + sieve_.partners.heads[centre].begin + 4 * line);
      }
      const int64_t end = sieve_.roots.of(centre).end - begin_;
      for (const int64_t last = end < size ? end : size; place < last; ++place) {
        const int tick = sieve_.clock.tick(rows_[place].time);
        const bool passes = sieve_.has_partners(centre, rows_[place], tick);
        fetch_head(sieve_.beyond_root, rows_[place], passes);
        candidates_[count] = {centre, static_cast<uint16_t>(place), static_cast<uint16_t>(tick)};
        count += passes;
      }
    }
    return count;
  }

  int keep_roots(int count) {
    int kept = 0;
    for (int at = 0; at < count; ++at) {
      const Candidate one = candidates_[kept] = candidates_[at];
      kept += sieve_.goes_on(roots_[one.place] = sieve_.root_of(rows_[one.place], one.tick));
    }
    return kept;
  }

  void sift_pairs(int count) {
    int kept = 0;
    for (int at = 0; at < count; ++at) {
      Pair& pair = pairs_[kept];
      pair.partner = pairs_[at].partner;
      pair.place = pairs_[at].place;
      kept += sieve_.heads_suit(roots_[pair.place], *pair.partner, pair.eras);
    }
    for (const Pair* pair = pairs_; pair < pairs_ + kept; ++pair) {
      fetch_rows(sieve_.beyond_root, rows_[pair->place], pair->eras.beyond_root);
      fetch_rows(sieve_.beyond_partner, *pair->partner, pair->eras.beyond_partner);
    }
    for (const Pair* pair = pairs_; pair < pairs_ + kept; ++pair)
      if (!is_marked(pair->place))
        mark(pair->place, sieve_.rows_suit(rows_[pair->place], *pair->partner, pair->eras));
  }

  const Sieve sieve_;
  uint32_t* marks_;
  int64_t begin_ = 0;
  const Entry* rows_ = nullptr;
  Candidate candidates_[kBatch];
  Sieve::Root roots_[kBatch];
  Pair pairs_[kBatch + Sieve::kMostRead];
};

}  // namespace

template <Isa>
void sift_rows(const Sieve& sieve, int64_t begin, int64_t end, uint32_t* marks) {
  Batch batch(sieve, marks);
  for (int32_t centre = 0; begin < end; begin += kBatch) {
    centre = sieve.roots.owner_of(begin, centre, sieve.vertices);
    batch.sift(begin, static_cast<int>(end - begin < kBatch ? end - begin : kBatch), centre);
  }
}

template void sift_rows<kCompiledIsa>(const Sieve&, int64_t, int64_t, uint32_t*);

}  // namespace weft::cpu
