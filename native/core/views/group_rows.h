#pragma once

#include <cstdint>
#include <string_view>

#include "core/csr.h"

namespace weft {

enum class MergeRule { last, mean, sum };
inline constexpr std::string_view kMergeRuleNames[] = {"last", "mean", "sum"};

// A dataset's rows as given: unordered, and with repeats.
struct PairList {
  int32_t rows = 0;
  int32_t columns = 0;
  Array<const int32_t> from, to;
  Array<const float> values;
};

// The matrix of the pairs, with each row's columns sorted and repeated pairs merged into one entry.
Csr group_rows(ThreadPool& pool, const PairList& pairs, MergeRule merge);

struct SimpleGraph {
  Csr adjacency;
  int64_t self_loops = 0;
};

// The undirected graph of the pairs, each edge in both of its rows, without self-loops or repeats.
SimpleGraph simple_graph(ThreadPool& pool, const PairList& pairs);

}  // namespace weft
