#pragma once

#include <memory>
#include <span>

#include "core/counting/wide.h"
#include "core/sums/program.h"

namespace weft::sums {

// A program being run from each of its roots, on threads of its own.
class Summation : public Resource {
 public:
  struct Step {
    // 1 when it is done.
    double fraction;
    Wide count;
  };

  // Fewer threads work if the program's memory does not hold them all. `expected_work` paces the fraction.
  static std::shared_ptr<Summation> start(Program program, int threads, double expected_work);

  // Works for about this long, even if that ends within a root. `by_root` is empty, or has a place for each
  // vertex.
  virtual Step advance(int64_t milliseconds, std::span<Wide> by_root) = 0;
};

}  // namespace weft::sums
