// Spells columns as the lines of a CSV file, on every core. Numbers read as JavaScript prints them, so that a
// file agrees with the screen. Text is quoted where any reader might need it, and guarded as
// common/csv-guard.ts says.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/thread_pool.h"

namespace weft::text {

// A row has the text between the offsets of its code and of the next, or none if its code is negative.
struct CodedTexts {
  std::span<const int32_t> codes;
  std::span<const int64_t> offsets;
  std::span<const uint8_t> bytes;
};

// Bytes are booleans, and NaN is a missing number. Of several texts, a row takes the first that it has.
using CsvColumn = std::variant<std::span<const int32_t>, std::span<const float>, std::span<const double>,
                               std::span<const uint8_t>, std::vector<CodedTexts>>;

// Throws unless each column has so many.
void check_rows(std::span<const CsvColumn> columns, int32_t rows);
// Quickest when the rows are taken in order.
std::optional<std::string_view> text_at(const std::vector<CodedTexts>& choices, int32_t row);

struct CsvLines {
  std::string text;
  // How many cells got an apostrophe.
  int64_t guarded = 0;
};

// The pieces are in the order of the rows.
std::vector<CsvLines> spell_csv(ThreadPool& pool, std::span<const CsvColumn> columns, int32_t rows,
                                bool guards);

}  // namespace weft::text
