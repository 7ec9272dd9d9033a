#pragma once

#include <memory>
#include <span>

#include "core/counting/wide.h"
#include "core/sums/program.h"

namespace weft::sums {

// A program being run from each of its roots, on the host's threads.
class Summation : public Resource {
 public:
  struct Step {
    // 1 when it is done.
    double fraction;
    Wide count;
  };

  // `wide` counts in 128 bits, and not 64. Fewer threads work when each would need much memory.
  static std::shared_ptr<Summation> start(ThreadPool& pool, const Csr& graph, Program program, bool wide);

  // Takes roots for about this long. `by_root` is empty, or has a place for each vertex.
  virtual Step advance(ThreadPool& pool, int64_t milliseconds, std::span<Wide> by_root) = 0;
};

}  // namespace weft::sums
