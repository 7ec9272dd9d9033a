#include "core/sums/summation.h"

#include "core/sums/evaluator.h"
#include "core/sums/shifts.h"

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
    const auto work = static_cast<double>(all.work);
    // Work that has outrun what was expected is a sign of more to come.
    const double left = (1 - static_cast<double>(all.mass) / whole) * (expected_work_ + work / 4);
    return {std::min(work / (work + left), 0.9999), all.count};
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

}  // namespace

std::shared_ptr<Summation> Summation::start(Program program, int threads, double expected_work) {
  program.check();
  require(program.most_threads() > 0, "The program's tables do not fit in its memory");
  if (program.wide) return std::make_shared<SummationIn<Long>>(std::move(program), threads, expected_work);
  return std::make_shared<SummationIn<uint64_t>>(std::move(program), threads, expected_work);
}

}  // namespace weft::sums
