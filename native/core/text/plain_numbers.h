#pragma once

#include <span>

#include "core/text/split_rows.h"

namespace weft::text {

// Reads cells of the form -123.45, where `mark` is the decimal mark or 0 for none. Any other cell becomes
// NaN, for the caller to look at more closely.
void read_plain_numbers(const Cells& cells, char mark, std::span<double> numbers);

// Reads cells of the form 2024-01-31, with an optional 12:00 or 12:00:00.5 and zone, as seconds since 1970.
// Where `leader` is 'd' or 'm', for the day or the month, so are 31.1.2024 or 1/31/2024. Others become NaN.
void read_plain_dates(const Cells& cells, char leader, std::span<double> seconds);

}  // namespace weft::text
