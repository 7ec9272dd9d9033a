// The two parts of core/communities/leiden.h that read whole rows. A thread takes a row.
#include "core/communities/leiden.h"
#include "core/prefetch.h"
#include "cpu/link_sums.h"
#include "cpu/on_threads.h"

namespace weft::cpu {
namespace {

using namespace communities;

// Less work than this is done before another thread would have woken.
constexpr int64_t kSharedEntries = 1 << 15;

// The vertices of each kind, in order. One of the kind `kNone` is left out.
struct Kinds {
  Array<int64_t> starts;
  Array<int32_t> vertices;

  template <class KindOf>
  Kinds(int32_t count, int64_t kinds, KindOf&& kind_of)
      : starts(host_array<int64_t>(kinds + 2)), vertices(host_array<int32_t>(count)) {
    for (int32_t v = 0; v < count; ++v) starts[kind_of(v) + 1] += kind_of(v) != kNone;
    counts_to_offsets(starts);
    for (int32_t v = 0; v < count; ++v)
      if (const int32_t kind = kind_of(v); kind != kNone) vertices[starts[kind + 1]++] = v;
  }

  std::span<const int32_t> operator[](int64_t kind) const {
    return {vertices.data() + starts[kind], vertices.data() + starts[kind + 1]};
  }
};

// Calls `body(at, thread)` for `count` rows that hold so many entries together.
template <class Body>
void for_rows(ThreadPool& pool, int64_t count, int64_t entries, Body&& body) {
  const int64_t grain =
      entries < kSharedEntries ? count : std::max<int64_t>(count * (kSharedEntries / 8) / entries, 1);
  pool.for_ranges(count, grain, [&](int64_t begin, int64_t end, int thread) {
    for (int64_t at = begin; at < end; ++at) body(at, thread);
  });
}

class BatchSweeper {
 public:
  BatchSweeper(Context& context, const LevelView& level, Dealing dealing)
      : pool_(context.pool()),
        batches_(level.vertices, dealing.batches,
                 [&](int32_t v) { return level.length(v) > 0 ? dealing.batch_of(v) : kNone; }),
        sums_(pool_.size()),
        chosen_(host_array<int32_t>(level.vertices)) {}

  void sweep(const Moves& moves) {
    for (int32_t batch = 0; batch < moves.dealing.batches; ++batch) {
      keep(moves.level, batches_[batch], [&](int32_t v) { return std::exchange(moves.awake[v], 0) != 0; });
      for_rows(pool_, count_, entries_, [&](int64_t at, int thread) {
        expect(moves.level, at);
        if (moves.within)
          choose<true>(moves, chosen_[at], sums_[thread]);
        else
          choose<false>(moves, chosen_[at], sums_[thread]);
      });
      keep(moves.level, {chosen_.data(), chosen_.data() + count_},
           [&](int32_t v) { return moves.target(v) != kNone; });
      for_rows(pool_, count_, 8 * count_, [&](int64_t at, int) { moves.move(chosen_[at]); });
      if (!moves.within)
        for_rows(pool_, count_, entries_ / 4, [&](int64_t at, int) { wake(moves, chosen_[at]); });
    }
  }

 private:
  template <class Test>
  void keep(const LevelView& level, std::span<const int32_t> vertices, Test&& passes) {
    int64_t count = 0, entries = 0;
    for (const int32_t v : vertices) {
      chosen_[count] = v;
      count += passes(v);
    }
    for (int64_t at = 0; at < count; ++at) entries += level.length(chosen_[at]);
    count_ = count;
    entries_ = entries;
  }

  void expect(const LevelView& level, int64_t at) const {
    if (at + 4 >= count_) return;
    const int64_t start = level.starts[chosen_[at + 4]];
    prefetch(level.indices + start);
    if (level.weights) prefetch(level.weights + start);
  }

  template <bool kRefining>
  static void choose(const Moves& moves, int32_t v, LinkSums& sums) {
    const LevelView level = moves.level;
    const int32_t *const groups = moves.groups, *const within = moves.within;
    const Chooser weigh = moves.chooser(v);
    Choice best = moves.without_links(v, weigh);
    const auto fill = [&](auto&& add) {
      const int32_t community = kRefining ? within[v] : kNone;
      for (int64_t entry = level.starts[v], end = level.ends[v]; entry < end; ++entry) {
        const int32_t other = level.indices[entry];
        add(groups[other], level.weight(entry) * (!kRefining || within[other] == community));
      }
    };
    sums.sum(level.vertices, level.length(v), fill,
             [&](int32_t group, int64_t link) { best = std::max(best, weigh(group, link)); });
    moves.choices[v] = best;
  }

  static void wake(const Moves moves, int32_t v) {
    const int32_t to = moves.groups[v];
    for (int64_t entry = moves.level.starts[v], end = moves.level.ends[v]; entry < end; ++entry)
      moves.wake(entry, to);
  }

  ThreadPool& pool_;
  const Kinds batches_;
  std::vector<LinkSums> sums_;
  // The vertices of the batch that have work left, and their entries.
  const Array<int32_t> chosen_;
  int64_t count_ = 0, entries_ = 0;
};

struct LeidenOnThreads : OnThreads {
  using Sweeper = BatchSweeper;
  static constexpr int kLanes = 1;

  // Each row has room for the most that it could hold, so one pass fills them all.
  Level join(Level fine, const Array<int32_t>& coarse, const Array<int64_t>& volumes) const {
    const LevelView level = fine.view();
    const auto count = static_cast<int32_t>(volumes.size());
    const Kinds members(level.vertices, count, [&](int32_t v) { return coarse[v]; });
    const Array<int64_t> starts = context.allocate<int64_t>(int64_t{count} + 1),
                         ends = context.allocate<int64_t>(count);
    each(count, [&](int64_t part) {
      int64_t entries = 0;
      for (const int32_t v : members[part]) entries += level.length(v);
      starts[part] = std::min<int64_t>(entries, count);
    });
    const int64_t room = counts_to_offsets(starts);
    const Array<int32_t> indices = context.allocate<int32_t>(room);
    const Array<int64_t> weights = context.allocate<int64_t>(room);
    std::vector<LinkSums> sums(context.pool().size());
    for_rows(context.pool(), count, fine.indices.size(), [&](int64_t part, int thread) {
      int64_t next = starts[part];
      const auto fill = [&, level, places = coarse.data()](auto&& add) {
        for (const int32_t v : members[part]) {
          for (int64_t entry = level.starts[v], end = level.ends[v]; entry < end; ++entry) {
            const int32_t other = places[level.indices[entry]];
            if (other != kNone) add(other, level.weight(entry) * (other != part));
          }
        }
      };
      sums[thread].sum(count, starts[part + 1] - next, fill, [&](int32_t other, int64_t weight) {
        indices[next] = other;
        weights[next++] = weight;
      });
      ends[part] = next;
    });
    return {starts.first(count), ends, indices, weights, volumes};
  }
};

}  // namespace
}  // namespace weft::cpu

namespace weft {

Array<int32_t> find_communities(cpu::Context& context, const FindCommunities& task) {
  return communities::Leiden(cpu::LeidenOnThreads{{context}}, task).find();
}

}  // namespace weft
