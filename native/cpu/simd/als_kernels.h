#pragma once

#include <cstdint>

#include "core/ops/als.h"
#include "cpu/isa.h"

namespace weft::cpu {

template <Isa isa>
inline constexpr int kLanesOf = isa == Isa::avx512 ? 16
                                : isa == Isa::avx2 ? 8
                                                   : 4;

// Rows of floats, padded with zeros to a whole number of vectors.
struct PaddedTable {
  const float* data;
  int width;
};

// How many rows a Gram matrix takes in at once.
inline constexpr int kGramBatch = 64;

// Floats of scratch memory that one thread needs for `solve_row` or `add_gram`.
constexpr int64_t solve_scratch(int width) { return int64_t{width} * (2 * width + 2 * kGramBatch + 5); }

// `base` is the objective's Gram matrix, padded like `fixed` in both directions, or null.
template <Isa isa>
void solve_row(const SolveRows& problem, PaddedTable fixed, const float* base, int32_t row, float* scratch);

// Adds the outer products of the rows [begin, end) to the upper triangle of a width × width matrix.
template <Isa isa>
void add_gram(PaddedTable table, int64_t begin, int64_t end, float* matrix);

template <Isa isa>
ErrorSums sum_errors(const PredictionErrors& request, int64_t begin, int64_t end);

inline constexpr int kTopUsers = 48;
template <Isa isa>
inline constexpr int kTopItemsOf = 2 * kLanesOf<isa>;

// What holds for the items of one panel.
struct PanelBounds {
  int32_t least_item;
  // The largest in this panel and in all after it.
  float length, bias;
};

// The allowed items in groups of kTopItemsOf, in any order.
struct ItemPanels {
  int64_t count;
  // For each panel: factor by factor, and then the biases.
  const float* values;
  const int32_t* items;
  const PanelBounds* bounds;
};

// Makes the lists [begin, end), at most kTopUsers of them. `lengths` has the length of each list's vector.
template <Isa isa>
void rank_items(const TopItems& request, const ItemPanels& panels, const float* lengths, int32_t begin,
                int32_t end);

}  // namespace weft::cpu
