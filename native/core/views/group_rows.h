#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>

#include "core/csr.h"

namespace weft {

enum class MergeRule { last, mean, sum, least };
inline constexpr std::string_view kMergeRuleNames[] = {"last", "mean", "sum"};

// A dataset's rows as given: unordered, and with repeats.
struct PairList {
  int32_t rows = 0;
  int32_t columns = 0;
  Array<const int32_t> from, to;
  Array<const float> values;
  Array<const double> times{};

  // A row with no time counts as the earliest.
  double time_of(int64_t at) const {
    return std::isnan(times[at]) ? -std::numeric_limits<double>::infinity() : times[at];
  }
};

// The pairs of one part. Without parts, all of them.
struct PartChoice {
  Array<const uint8_t> parts{};
  uint8_t part = 0;

  bool has(int64_t at) const { return !parts || parts[at] == part; }
};

// Throws unless the columns are equally long, and every id is in range.
void check_pairs(ThreadPool& pool, const PairList& pairs);

// The matrix of the chosen pairs, with each row's columns sorted and repeated pairs merged into one entry.
// The last of some repeats is the latest in time, and the last in the list only among equal times. The
// times are asked for only if there are repeats.
Csr group_rows(ThreadPool& pool, const PairList& pairs, MergeRule merge, const PartChoice& chosen = {},
               const std::function<Array<const double>()>& times = {});

// The distinct columns of one row, in ascending order, without grouping the others.
Array<int32_t> columns_of_row(ThreadPool& pool, const PairList& pairs, int32_t row);

// The value that the matrix has for each pair, or NaN.
Array<float> values_at(ThreadPool& pool, const Csr& matrix, const PairList& pairs);

struct SimpleGraph {
  Csr adjacency;
  int64_t self_loops = 0;
};

// The undirected graph of the pairs, each edge in both of its rows, without self-loops or repeats.
SimpleGraph simple_graph(ThreadPool& pool, const PairList& pairs);

}  // namespace weft
