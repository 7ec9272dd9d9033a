// Dividing a ratings matrix into its training, validation and test parts.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/views/group_rows.h"

namespace weft {

enum class SplitRule { random, user, time, last, fold };
inline constexpr std::string_view kSplitRuleNames[] = {"random", "user", "time", "last", "fold"};

// Moves some of the entries that are still in part 0 to `part`. docs/recommenders.md defines the rules.
struct HoldOut {
  SplitRule rule;
  uint8_t part;
  double share;
  uint64_t seed;
  int32_t fold, folds;
  // One for each entry; only the rules `time` and `last` need them.
  Array<const double> times;
};

void hold_out(ThreadPool& pool, const Csr& matrix, const HoldOut& request, const Array<uint8_t>& parts);

Csr select_part(ThreadPool& pool, const Csr& matrix, const Array<const uint8_t>& parts, uint8_t part);

// The latest time among the pairs that were merged into each entry; −∞ when none has one.
Array<double> entry_times(ThreadPool& pool, const Csr& matrix, const PairList& pairs,
                          const Array<const double>& times);

// Where a matrix's rows and columns are in another: −1, or past the other's end, for those that it lacks.
struct Translation {
  // Null: the same.
  Array<const int32_t> rows, columns;
};

// Flags the entries of `matrix` whose pair `other` has too. Returns how many were not flagged before.
int64_t flag_shared(ThreadPool& pool, const Csr& matrix, const Csr& other, const Translation& translation,
                    const Array<uint8_t>& flags);

}  // namespace weft
