#pragma once

#include <span>
#include <string>

#include "core/text/split_rows.h"

namespace weft::text {

struct NumberStyle {
  // The decimal mark and that between thousands, or 0 for none.
  char mark, group;
  // What may stand before or after a number, with its space.
  std::string currency;
};

// Reads cells of the forms -123.45 and -$1,234.50. Any other cell becomes NaN, for the caller to look at more
// closely.
void read_plain_numbers(const Cells& cells, const NumberStyle& style, std::span<double> numbers);

// Reads cells of the form 2024-01-31, with an optional 12:00 or 12:00:00.5 and zone, as seconds since 1970.
// Where `leader` is 'd' or 'm', for the day or the month, so are 31.1.2024 or 1/31/2024. Others become NaN.
void read_plain_dates(const Cells& cells, char leader, std::span<double> seconds);

// Adds times of day, such as 12:00:00 or 1:05 PM, to their dates. With any other cell the sum is NaN.
void add_plain_clocks(const Cells& cells, std::span<double> seconds);

}  // namespace weft::text
