// Foresees a program's work by running it from a few roots, which are spread evenly over the edges.
#pragma once

#include "core/sums/program.h"

namespace weft::sums {

// It does little more than `effort` itself. Infinite if the work is over `most`, or if the tables do not fit.
double try_program(const ThreadPool& pool, const Program& program, double most, int64_t effort);

}  // namespace weft::sums
