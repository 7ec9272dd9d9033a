#include "core/sums/trial.h"

#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "core/sums/evaluator.h"
#include "core/thread_pool.h"

namespace weft::sums {
namespace {

// Fibonacci numbers, so that the first few samples are spread out too.
constexpr int kSamples = 21, kStride = 13;

// The work of filling the shared memos at every vertex, from the places that a trial has filled. Those are
// mostly hubs, so each class of degree is scaled up by itself.
class Fills {
 public:
  explicit Fills(const Program& program) : program_(program) {}

  void add(int32_t node, int32_t vertex, int64_t work) {
    Seen& seen = seen_[node][class_of(vertex)];
    seen.work += static_cast<double>(work);
    seen.mass += static_cast<double>(program_.mass_of(vertex));
  }

  double whole() const {
    std::array<double, kClasses> masses{};
    for (int32_t vertex = 0; vertex < program_.graph.columns && !seen_.empty(); ++vertex)
      masses[class_of(vertex)] += static_cast<double>(program_.mass_of(vertex));
    double work = 0;
    for (const auto& [node, classes] : seen_) {
      // A class that was not seen is taken to be like the next above it.
      double rate = 0;
      for (int at = kClasses - 1; at >= 0; --at) {
        if (classes[at].mass > 0) rate = classes[at].work / classes[at].mass;
        work += rate * masses[at];
      }
    }
    return work;
  }

 private:
  static constexpr int kClasses = 33;
  struct Seen {
    double work, mass;
  };

  size_t class_of(int32_t vertex) const {
    return std::bit_width(static_cast<uint32_t>(program_.mass_of(vertex)));
  }

  const Program& program_;
  std::map<int32_t, std::array<Seen, kClasses>> seen_;
};

int32_t root_at(const Program& program, double mass) {
  int32_t root = program.low;
  for (int32_t end = program.high; end - root > 1;) {
    const int32_t middle = root + (end - root) / 2;
    (static_cast<double>(program.mass_before(middle)) <= mass ? root : end) = middle;
  }
  return root;
}

template <class Word>
double try_in(const ThreadPool& pool, const Program& program, double most, int64_t effort) {
  struct Enough {};
  const auto first = static_cast<double>(program.mass_before(program.low));
  const double step = (static_cast<double>(program.mass_before(program.high)) - first) / kSamples;
  // Each root stands for its step of the mass.
  double scaled = 0, weight = 0;
  int64_t counted = 0;
  Evaluator<Word> evaluator(program, Evaluator<Word>::shared_memos(program), [&] {
    pool.throw_if_cancelled();
    const auto in_hand = static_cast<double>(evaluator.own_work() - counted);
    if (evaluator.work() > effort || scaled + weight * in_hand > most) throw Enough{};
  });
  Fills fills(program);
  evaluator.on_fill = std::bind_front(&Fills::add, &fills);

  int taken = 0;
  for (bool goes_on = true; goes_on && taken < kSamples;) {
    const int32_t root = root_at(program, first + step * (++taken * kStride % kSamples + 0.5));
    weight = step / static_cast<double>(program.mass_of(root));
    try {
      evaluator.count_at(root);
    } catch (const Enough&) {
      scaled += weight * evaluator.work_left();
      goes_on = false;
    }
    scaled += weight * static_cast<double>(evaluator.own_work() - counted);
    counted = evaluator.own_work();
  }
  const double work = scaled * kSamples / taken + fills.whole();
  return work > most ? INFINITY : work;
}

}  // namespace

double try_program(const ThreadPool& pool, const Program& program, double most, int64_t effort) {
  program.check();
  if (program.most_threads() == 0) return INFINITY;
  if (program.low == program.high) return 0;
  return program.wide ? try_in<Long>(pool, program, most, effort)
                      : try_in<uint64_t>(pool, program, most, effort);
}

}  // namespace weft::sums
