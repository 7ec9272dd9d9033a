#include "core/sums/summation.h"

#include <chrono>

#include "core/sums/evaluator.h"

namespace weft::sums {
namespace {

constexpr int64_t kLeastMemory = int64_t{1} << 30;

template <class Word>
class SummationIn : public Summation {
 public:
  SummationIn(ThreadPool& pool, const Csr& graph, Program program)
      : graph_(graph), program_(std::move(program)), next_(program_.high) {
    const auto memos = Evaluator<Word>::shared_memos(graph_, program_);
    const int64_t each = std::ssize(program_.nodes) * (graph.columns + 1) * int64_t{2 * sizeof(Word) + 4};
    const int64_t room = std::max(kLeastMemory, 32 * graph.entries());
    evaluators_.reserve(pool.size());
    while (std::ssize(evaluators_) < std::clamp<int64_t>(room / each, 1, pool.size()))
      evaluators_.emplace_back(pool, graph_, program_, memos);
  }

  Step advance(ThreadPool& pool, int64_t milliseconds, std::span<Wide> by_root) override {
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::milliseconds(milliseconds);
    std::vector<Wide> counts(evaluators_.size());
    std::atomic<int> on_time = 0;
    pool.for_ranges(std::ssize(evaluators_), 1, [&](int64_t worker, int64_t, int) {
      const auto take_root = [&] {
        // Hubs have the highest numbers, and go first so that no thread ends late.
        const int64_t root = --next_;
        if (root < program_.low) return false;
        pool.throw_if_cancelled();
        Word count = 1;
        for (const int32_t top : program_.tops)
          if (count != Word{0}) count = count * evaluators_[worker].sum_at(top, static_cast<int32_t>(root));
        counts[worker].add(widened(count));
        if (!by_root.empty()) by_root[root] = widened(count);
        return true;
      };
      ++on_time;
      while (take_root() && Clock::now() < deadline) continue;
      // While one thread is held up by a hub, the others go on.
      for (--on_time; on_time > 0 && take_root();) continue;
    });
    for (size_t at = 1; at < counts.size(); ++at) counts[0].add(counts[at]);
    return {fraction(), counts[0]};
  }

 private:
  // A root's time is taken to follow its degree.
  double fraction() const {
    if (next_ <= program_.low) return 1;
    const auto before = [&](int64_t root) { return static_cast<double>(graph_.host_offsets[root] + root); };
    return (before(program_.high) - before(next_)) / (before(program_.high) - before(program_.low));
  }

  const Csr graph_;
  const Program program_;
  std::vector<Evaluator<Word>> evaluators_;
  std::atomic<int64_t> next_;
};

}  // namespace

void Program::check(const Csr& graph) const {
  const auto count = static_cast<int32_t>(nodes.size());
  const auto within = [](int32_t value, int32_t least, int32_t end) { return value >= least && value < end; };
  bool sound =
      graph.columns > 0 && graph.rows >= graph.columns && low >= 0 && low <= high && high <= graph.columns;
  for (int32_t at = 0; at < count && sound; ++at) {
    const auto [kind, reads, variable, first, second] = nodes[at];
    const auto is_list = [&](int32_t part) {
      return within(part, 0, at) && nodes[part].kind != Kind::range && nodes[part].kind != Kind::sum;
    };
    sound = within(reads, -1, count) && within(variable, 0, count) &&
            (kind == Kind::range || (kind == Kind::row && within(first, 0, graph.rows / graph.columns)) ||
             (is_list(first) && ((kind == Kind::product && within(second, 0, at)) ||
                                 (kind == Kind::gather && is_list(second)) || kind == Kind::sum ||
                                 (kind == Kind::kept && within(second, -1, count)))));
  }
  for (const int32_t top : tops) sound = sound && within(top, 0, count) && nodes[top].kind == Kind::sum;
  require(sound, "The program is not well formed");
}

std::shared_ptr<Summation> Summation::start(ThreadPool& pool, const Csr& graph, Program program, bool wide) {
  program.check(graph);
  if (wide) return std::make_shared<SummationIn<Long>>(pool, graph, std::move(program));
  return std::make_shared<SummationIn<uint64_t>>(pool, graph, std::move(program));
}

}  // namespace weft::sums
