// Dividing ratings into their training, validation and test parts.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/views/group_rows.h"

namespace weft {

// docs/reference/recommender-definitions.md defines the rules.
// Each moves some of what is still in part 0 to `part`.
enum class DealRule { random, user, fold };
inline constexpr std::string_view kDealRuleNames[] = {"random", "user", "fold"};

struct Deal {
  DealRule rule;
  uint8_t part;
  double share;
  uint64_t seed;
  int32_t fold, folds;
};

// Deals whole pairs, so `parts` has one for each entry.
void deal_entries(ThreadPool& pool, const Csr& matrix, const Deal& request, const Array<uint8_t>& parts);

enum class CutRule { time, last };
inline constexpr std::string_view kCutRuleNames[] = {"time", "last"};

// Cuts the rows as given, so `parts` has one for each of those, and a pair's repeats may fall on both sides.
void cut_rows(ThreadPool& pool, const PairList& pairs, CutRule rule, double share, uint8_t part,
              const Array<uint8_t>& parts);

Csr select_part(ThreadPool& pool, const Csr& matrix, const Array<const uint8_t>& parts, uint8_t part);

// The entries whose value is above 0.
Csr select_positive(ThreadPool& pool, const Csr& matrix);

// Where a matrix's rows and columns are in another: −1, or past the other's end, for those that it lacks.
struct Translation {
  // Null: the same.
  Array<const int32_t> rows, columns;
};

// Flags the entries of `matrix` whose pair `other` has too. Returns how many were not flagged before.
int64_t flag_shared(ThreadPool& pool, const Csr& matrix, const Csr& other, const Translation& translation,
                    const Array<uint8_t>& flags);

}  // namespace weft
