#include "core/sums/summation.h"

#include <cmath>

#include "core/sums/evaluator.h"
#include "core/sums/shifts.h"
#include "core/thread_pool.h"

namespace weft::sums {
namespace {

template <class Word>
class SummationIn : public Summation {
 public:
  SummationIn(Program program, int threads, double expected_work)
      : program_(std::move(program)),
        memos_(Evaluator<Word>::shared_memos(program_)),
        expected_work_(std::max(expected_work, 1.0)),
        next_(program_.high),
        tallies_(std::min<int64_t>(threads, program_.most_threads())) {
    for (Tally& tally : tallies_) shifts_.add([this, &tally] { take_roots(tally); });
  }

  Step advance(int64_t milliseconds, std::span<Wide> by_root) override {
    by_root_ = by_root;
    const bool done = shifts_.run(std::chrono::milliseconds(milliseconds));
    Tally all;
    for (Tally& tally : tallies_) {
      all.count.add(std::exchange(tally.count, {}));
      all.work += tally.work;
      all.mass += tally.mass;
    }
    if (done) return {1, all.count};
    // It rises with the work done as well as with the roots, so that it moves within a hub.
    const auto whole =
        static_cast<double>(program_.mass_before(program_.high) - program_.mass_before(program_.low));
    const double left = (1 - static_cast<double>(all.mass) / whole) * expected_work_;
    return {std::min(static_cast<double>(all.work) / (static_cast<double>(all.work) + left), 0.9999),
            all.count};
  }

 private:
  struct alignas(64) Tally {
    Wide count;
    int64_t work = 0, mass = 0;
  };

  void take_roots(Tally& tally) {
    Evaluator<Word> evaluator(program_, memos_, [&] {
      tally.work = evaluator.work();
      shifts_.rest_if_due();
    });
    // Hubs have the highest numbers, and go first so that no thread ends late.
    for (int64_t root; (root = --next_) >= program_.low;) {
      const Wide count = widened(evaluator.count_at(static_cast<int32_t>(root)));
      tally.count.add(count);
      tally.mass += program_.mass_of(root);
      tally.work = evaluator.work();
      if (!by_root_.empty()) by_root_[root] = count;
      shifts_.rest_if_due();
    }
  }

  const Program program_;
  const typename Evaluator<Word>::Memos memos_;
  const double expected_work_;
  std::atomic<int64_t> next_;
  std::vector<Tally> tallies_;
  std::span<Wide> by_root_;
  // Last, so that its threads end before what they use.
  Shifts shifts_;
};

template <class Word>
double try_in(const ThreadPool& pool, const Program& program, double most, int64_t effort) {
  constexpr int kSamples = 21, kStride = 13;
  struct Enough {};
  const int64_t first = program.mass_before(program.low);
  const double step = static_cast<double>(program.mass_before(program.high) - first) / kSamples;
  // Of the roots that are done, each standing for its step of the mass, and of the one in hand.
  double scaled = 0, weight = 0;
  int64_t counted = 0;
  int taken = 0;
  Evaluator<Word> evaluator(program, Evaluator<Word>::shared_memos(program), [&] {
    pool.throw_if_cancelled();
    const auto own = static_cast<double>(evaluator.work() - evaluator.shared_work() - counted);
    if (evaluator.work() > effort || scaled + weight * own > most) throw Enough{};
  });
  for (bool goes_on = true; goes_on && taken < kSamples;) {
    // These are Fibonacci numbers, so that the first few samples are spread out too.
    const double place = static_cast<double>(first) + step * (++taken * kStride % kSamples + 0.5);
    int32_t root = program.low;
    for (int32_t end = program.high; end - root > 1;) {
      const int32_t middle = root + (end - root) / 2;
      (static_cast<double>(program.mass_before(middle)) <= place ? root : end) = middle;
    }
    weight = step / static_cast<double>(program.mass_of(root));
    const int64_t before = counted;
    try {
      evaluator.count_at(root);
    } catch (const Enough&) {
      goes_on = false;
    }
    counted = evaluator.work() - evaluator.shared_work();
    scaled += weight * static_cast<double>(counted - before);
  }
  const double work = scaled * kSamples / taken + evaluator.whole_shared_work();
  return work > most ? INFINITY : work;
}

}  // namespace

std::shared_ptr<Summation> Summation::start(Program program, int threads, double expected_work) {
  program.check();
  require(program.most_threads() > 0, "The program's tables do not fit in its memory");
  if (program.wide) return std::make_shared<SummationIn<Long>>(std::move(program), threads, expected_work);
  return std::make_shared<SummationIn<uint64_t>>(std::move(program), threads, expected_work);
}

double try_program(const ThreadPool& pool, const Program& program, double most, int64_t effort) {
  program.check();
  if (program.most_threads() == 0) return INFINITY;
  if (program.low == program.high) return 0;
  return program.wide ? try_in<Long>(pool, program, most, effort)
                      : try_in<uint64_t>(pool, program, most, effort);
}

}  // namespace weft::sums
