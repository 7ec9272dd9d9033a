// Threads take whole roots, and hand in their leaves as they go, so that a root that takes hours still shows
// a running count. The search itself is in simd/clique_search.cpp.
#include "core/ops/cliques.h"

#include <memory>

#include "cpu/root_loop.h"
#include "cpu/simd/clique_search.h"

namespace weft {
namespace {

class LeafBox {
 public:
  void add(int32_t held, int32_t pivots, uint64_t count) {
    const std::lock_guard lock(mutex_);
    leaves_[{held, pivots}].add(count);
  }

  CliqueLeaves take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(leaves_, {});
  }

 private:
  std::mutex mutex_;
  CliqueLeaves leaves_;
};

class Worker final : public cpu::CliqueWorker {
 public:
  Worker(const TallyCliques& task, const ThreadPool& pool, LeafBox& box, std::function<void()> on_hand_in)
      : pool_(pool), box_(box), on_hand_in_(std::move(on_hand_in)) {
    graph = task.graph.view();
    least = task.least;
    most = task.most;
    width = task.graph.clique_width(0);
    const int64_t words = divide_up(width, 64), levels = std::min(most, width) + 2;
    position = keep<int32_t>(graph.vertices);
    hits = keep<int32_t>(width + 1);
    matrix = keep<uint64_t>(width * words);
    sets = keep<uint64_t>(2 * levels * words);
  }

  void grow_table(int32_t held) override {
    hand_in();
    table_rows = 2 * held;
    cells_ = host_array<uint64_t>(table_rows * (int64_t{width} + 1));
    table = cells_.data();
  }

  void poll() override {
    pool_.throw_if_cancelled();
    if (!timer_.due()) return;
    hand_in();
    on_hand_in_();
  }

  void hand_in() {
    for (int64_t cell = 0; cell < cells_.size(); ++cell) {
      if (table[cell] == 0) continue;
      box_.add(static_cast<int32_t>(cell / (width + 1)), static_cast<int32_t>(cell % (width + 1)),
               table[cell]);
      table[cell] = 0;
    }
  }

 private:
  template <class T>
  T* keep(int64_t size) {
    const Array<T> array = host_array<T>(size);
    memory_.push_back(array.memory());
    return array.data();
  }

  const ThreadPool& pool_;
  LeafBox& box_;
  std::function<void()> on_hand_in_;
  ReportTimer timer_;
  std::vector<Memory> memory_;
  Array<uint64_t> cells_;
};

}  // namespace

CliqueLeaves tally_cliques(cpu::Context& context, const TallyCliques& task) {
  LeafBox box;
  double fraction = 0;
  std::vector<std::unique_ptr<Worker>> workers(context.pool().size());
  const auto search = [&](const int32_t* roots, int64_t count, int thread) {
    if (!workers[thread]) {
      workers[thread] = std::make_unique<Worker>(task, context.pool(), box, [&, thread] {
        if (thread == 0) task.on_progress(fraction, box.take());
      });
    }
    context.with_isa([&](auto isa) { cpu::search_cliques<isa()>(*workers[thread], roots, count); });
    workers[thread]->poll();
  };
  cpu::for_roots(
      context, task.graph.cliques, task.useful_roots(), [&](double done) { fraction = done; }, search);
  for (const auto& worker : workers) {
    if (worker) worker->hand_in();
  }
  return box.take();
}

}  // namespace weft
