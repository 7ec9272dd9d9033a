// Finds the patterns size by size, and each size a batch at a time, so that memory does not grow with the
// number of candidates.
#include <algorithm>
#include <atomic>
#include <iterator>

#include "core/frequent/spell.h"
#include "core/ops/find_frequent.h"

namespace weft::frequent {
namespace {

struct Sizes {
  int64_t candidates, batch_words;
  // The bitmaps that one generation may keep for the next.
  int64_t kept_words;
};

class Miner {
 public:
  Miner(Context& context, const Card* card, const FrequentTask& task)
      : pool_(context.pool()),
        task_(task),
        sizes_(task.in_small_steps ? Sizes{3, 8, 16} : Sizes{1 << 12, 1 << 21, 1 << 24}),
        settler_(context, card, task.graph.rows, task.in_small_steps,
                 [this] { task_.on_progress(edges_, fraction_); }),
        links_(task.graph.labels.size()) {}

  bool run() {
    const LabelledGraph& graph = task_.graph;
    const Array<int32_t> label_of = host_array<int32_t>(graph.rows.columns);
    std::ranges::fill(label_of, -1);
    for (int32_t label = 0; const auto [low, high] : graph.labels)
      std::fill_n(&label_of[low], high - low, label++);
    grow(std::ssize(graph.labels), [&](int64_t label) {
      return single_edges(pool_, graph, label_of, static_cast<int32_t>(label), task_.threshold);
    });
    while (!is_full_ && next_.size() > 0) {
      const Generation parents = std::exchange(next_, {});
      grow(parents.size(), [&](int64_t member) { return parents.proposals(pool_, graph, links_, member); });
    }
    return !is_full_;
  }

 private:
  // Takes proposers from `next` on, and moves it past them, until there are enough candidates for a batch.
  template <class Propose>
  std::vector<Candidate> gather(int64_t& next, int64_t proposers, const Propose& propose) {
    std::vector<std::vector<Candidate>> lists(std::min(proposers - next, sizes_.candidates));
    std::atomic<int64_t> taken = 0, count = 0;
    pool_.for_ranges(pool_.size(), 1, [&](int64_t, int64_t, int) {
      for (int64_t at; count < sizes_.candidates && (at = taken++) < std::ssize(lists);)
        count += std::ssize(lists[at] = propose(next + at));
    });
    next += std::min<int64_t>(taken, std::ssize(lists));
    std::vector<Candidate> candidates;
    candidates.reserve(count);
    for (auto& list : lists) std::ranges::move(list, std::back_inserter(candidates));
    return candidates;
  }

  template <class Propose>
  void grow(int64_t proposers, const Propose& propose) {
    ++edges_;
    kept_words_ = 0;
    for (int64_t next = 0; next < proposers && !is_full_;) {
      const int64_t first = next;
      task_.on_progress(edges_, fraction_ = static_cast<double>(first) / static_cast<double>(proposers));
      std::vector<Candidate> candidates = gather(next, proposers, propose);
      for (std::span rest(candidates); !rest.empty() && !is_full_;) {
        const double done = 1 - static_cast<double>(rest.size()) / static_cast<double>(candidates.size());
        fraction_ = (static_cast<double>(first) + done * static_cast<double>(next - first)) /
                    static_cast<double>(proposers);
        rest = rest.subspan(settle_some(rest.first(std::min<size_t>(rest.size(), 2 * sizes_.candidates))));
      }
    }
  }

  int64_t settle_some(std::span<Candidate> candidates) {
    Batch batch(pool_, task_.graph, candidates, task_.threshold, sizes_.batch_words);
    const bool is_inherited = edges_ < task_.most_edges && kept_words_ < sizes_.kept_words;
    try {
      settler_.settle(batch, is_inherited);
    } catch (const Cancelled&) {
      collect(batch, candidates, false);
      throw;
    }
    collect(batch, candidates, is_inherited);
    return batch.size();
  }

  void collect(const Batch& batch, std::span<Candidate> candidates, bool is_inherited) {
    std::vector<int32_t> words;
    for (int64_t at = 0; at < batch.size(); ++at) {
      if (batch.ceilings[at] < task_.threshold || !batch.is_settled(at)) continue;
      is_full_ = found_++ == task_.most_patterns;
      if (is_full_) break;
      Known& known = candidates[at];
      known.support = batch.ceilings[at];
      words.push_back(known.support);
      spell(known.shape, words);
      if (edges_ == task_.most_edges) continue;
      if (edges_ == 1) links_.add(known.shape);
      if (is_inherited) {
        const std::span<const uint32_t> refuted = batch.refuted_of(at);
        known.refuted.assign(refuted.begin(), refuted.end());
        kept_words_ += std::ssize(refuted);
      }
      next_.add(std::move(known));
    }
    if (!words.empty()) task_.on_found(edges_, words);
  }

  ThreadPool& pool_;
  const FrequentTask& task_;
  const Sizes sizes_;
  Settler settler_;
  Links links_;
  Generation next_;
  int edges_ = 0;
  double fraction_ = 0;
  int64_t found_ = 0, kept_words_ = 0;
  bool is_full_ = false;
};

}  // namespace

bool mine(Context& context, const Card* card, const FrequentTask& task) {
  return Miner(context, card, task).run();
}

}  // namespace weft::frequent
