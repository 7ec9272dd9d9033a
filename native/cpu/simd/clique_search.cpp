// The cliques whose lowest vertex is a root: see core/ops/cliques.h. The root's higher neighbours are few, so
// their edges fit a bit matrix, and every step of the search is an AND and a bit count.
#include "cpu/simd/clique_search.h"

#include "cpu/simd/bits.h"

namespace weft::cpu {
namespace {

constexpr int64_t kWorkBetweenPolls = 1 << 20;
// In a set this small, looking for vertices adjacent to all the others costs more than it can save.
constexpr int32_t kSmallSet = 24;

inline uint64_t bit_of(int32_t member) { return uint64_t{1} << (member & 63); }

// `kWords` is the length of a set, or 0 when that is known only at run time.
template <int kWords>
class RootSearch {
 public:
  RootSearch(CliqueWorker& worker, int32_t size) : worker_(worker), size_(size), words_((size + 63) / 64) {}

  void run(int32_t root) {
    fill_matrix(worker_.graph.above(root).items);
    uint64_t* all = worker_.sets;
    for (int word = 0; word < words(); ++word) all[word] = ~uint64_t{0};
    if (size_ % 64 != 0) all[words() - 1] = bit_of(size_) - 1;
    search(all, size_, 1, 0);
  }

 private:
  int words() const { return kWords > 0 ? kWords : words_; }
  uint64_t* row(int32_t member) const { return worker_.matrix + int64_t{member} * words(); }

  void spend(int64_t work) {
    if ((work_ += work) < kWorkBetweenPolls) return;
    work_ = 0;
    worker_.poll();
  }

  void tally(int32_t held, int32_t pivots, uint64_t count) const {
    if (held >= worker_.table_rows) [[unlikely]]
      worker_.grow_table(held);
    worker_.table[int64_t{held} * (worker_.width + 1) + pivots] += count;
  }

  template <class Visit>
  void for_members(const uint64_t* set, Visit&& visit) const {
    for (int word = 0; word < words(); ++word) {
      for (uint64_t bits = set[word]; bits != 0; bits &= bits - 1) visit(word * 64 + lowest_bit(bits));
    }
  }

  void fill_matrix(const int32_t* members) {
    const RankedView graph = worker_.graph;
    int32_t *position = worker_.position, *hits = worker_.hits;
    for (int32_t at = 0; at < size_; ++at) position[members[at]] = at + 1;
    for (int64_t word = 0; word < int64_t{size_} * words(); ++word) worker_.matrix[word] = 0;
    for (int32_t at = 0; at + 1 < size_; ++at) {
      const Neighbours list = graph.above(members[at]);
      const int32_t *first = list.items, *last = first + list.count;
      int32_t found = 0;
      for (const int32_t* v = first; v < last; ++v) found += (hits[found] = position[*v]) != 0;
      for (int32_t hit = 0; hit < found; ++hit) {
        const int32_t other = hits[hit] - 1;
        row(at)[kWords == 1 ? 0 : other >> 6] |= bit_of(other);
        row(other)[at >> 6] |= bit_of(at);
      }
      spend(last - first);
    }
    for (int32_t at = 0; at < size_; ++at) position[members[at]] = 0;
  }

  // Counts the vertices, edges and triangles of a set, and empties it.
  void count_directly(uint64_t* set, int32_t size, int32_t held, int32_t pivots) {
    uint64_t fixed[kWords > 0 ? kWords : 1];
    uint64_t* later = kWords > 0 ? fixed : set + words();
    uint64_t edges = 0, triangles = 0;
    for (int first = 0; first < words(); ++first) {
      while (set[first] != 0) {
        const uint64_t* neighbours = row(first * 64 + lowest_bit(set[first]));
        set[first] &= set[first] - 1;
        for (int word = kWords > 0 ? 0 : first; word < words(); ++word)
          edges += count_bits(later[word] = set[word] & neighbours[word]);
        for (int word = kWords > 0 ? 0 : first; word < words(); ++word) {
          for (uint64_t bits = later[word]; bits != 0;) {
            const uint64_t* second = row(word * 64 + lowest_bit(bits));
            bits &= bits - 1;
            triangles += count_bits(bits & second[word]);
            for (int rest = word + 1; rest < words(); ++rest)
              triangles += count_bits(later[rest] & second[rest]);
          }
        }
        if constexpr (kWords == 0) spend(int64_t{size} * words());
      }
    }
    spend(int64_t{size} * size);
    tally(held, pivots, 1);
    tally(held + 1, pivots, size);
    tally(held + 2, pivots, edges);
    tally(held + 3, pivots, triangles);
  }

  // Takes out the candidates that are adjacent to all the others, which are pivots with no children.
  // Returns the best pivot among the rest.
  int32_t choose_pivot(uint64_t* set, int32_t& size, int32_t& pivots) {
    spend(int64_t{size} * words());
    int32_t best = -1, fewest_strangers = INT32_MAX;
    for_members(set, [&](int32_t member) {
      int32_t strangers = 0;
      for (int word = 0; word < words(); ++word) strangers += count_bits(set[word] & ~row(member)[word]);
      if (strangers == 1) {
        set[member >> 6] &= ~bit_of(member);
        --size;
        ++pivots;
      } else if (strangers < fewest_strangers) {
        fewest_strangers = strangers;
        best = member;
      }
    });
    return best;
  }

  // The memory after `set` is free for the levels below.
  void search(uint64_t* set, int32_t size, int32_t held, int32_t pivots) {
    uint64_t *strangers = set + words(), *child = strangers + words();
    const bool last_level = worker_.most - held <= 3;
    while (held + pivots + size >= worker_.least) {
      if (size <= 1) return tally(held, pivots + size, 1);
      if (last_level && size <= kSmallSet) return count_directly(set, size, held, pivots);
      const int32_t pivot = choose_pivot(set, size, pivots);
      if (size == 0) return tally(held, pivots, 1);
      if (last_level) return count_directly(set, size, held, pivots);
      set[pivot >> 6] &= ~bit_of(pivot);
      for (int word = 0; word < words(); ++word) strangers[word] = set[word] & ~row(pivot)[word];
      for_members(strangers, [&](int32_t member) {
        int32_t child_size = 0;
        for (int word = 0; word < words(); ++word)
          child_size += count_bits(child[word] = set[word] & row(member)[word]);
        search(child, child_size, held + 1, pivots);
        set[member >> 6] &= ~bit_of(member);
        --size;
      });
      --size;
      ++pivots;
    }
  }

  CliqueWorker& worker_;
  const int32_t size_;
  const int words_;
  int64_t work_ = 0;
};

}  // namespace

template <Isa>
void search_cliques(CliqueWorker& worker, const int32_t* roots, int64_t count) {
  for (int64_t at = 0; at < count; ++at) {
    const int32_t size = worker.graph.higher_count(roots[at]);
    if (size <= 64)
      RootSearch<1>(worker, size).run(roots[at]);
    else if (size <= 128)
      RootSearch<2>(worker, size).run(roots[at]);
    else
      RootSearch<0>(worker, size).run(roots[at]);
  }
}

template void search_cliques<kCompiledIsa>(CliqueWorker&, const int32_t*, int64_t);

}  // namespace weft::cpu
