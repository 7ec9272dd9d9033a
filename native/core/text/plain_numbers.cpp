// The common spellings of numbers and dates. Up to 15 digits, both the digits and the power of ten are exact in
// a double, so one division rounds correctly; up to 19, the result is within two units in the last place.
#include "core/text/plain_numbers.h"

#include <chrono>
#include <cstdint>
#include <limits>

#include "core/errors.h"

namespace weft::text {
namespace {

constexpr double kNotPlain = std::numeric_limits<double>::quiet_NaN();

bool is_digit(char c) { return c >= '0' && c <= '9'; }

double plain_number(std::string_view text, char mark) {
  const bool negative = text.starts_with('-');
  uint64_t digits = 0;
  int count = 0;
  double scale = 1;
  bool in_fraction = false;
  for (const char c : text.substr(negative)) {
    if (is_digit(c) && ++count <= 19) {
      digits = 10 * digits + (c - '0');
      if (in_fraction) scale *= 10;
    } else if (c == mark && mark != 0 && !in_fraction) {
      in_fraction = true;
    } else {
      return kNotPlain;
    }
  }
  return count == 0 ? kNotPlain : static_cast<double>(digits) / (negative ? -scale : scale);
}

double plain_date(std::string_view text) {
  constexpr std::string_view kForm = "0000-00-00T00:00:00Z";
  if (text.size() != 10 && text.size() != 19 && text.size() != 20) return kNotPlain;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool fits = kForm[at] == '0' ? is_digit(text[at]) : text[at] == kForm[at] || (at == 10 && text[at] == ' ');
    if (!fits) return kNotPlain;
  }
  const auto pair = [&](size_t at) { return at < text.size() ? 10 * (text[at] - '0') + text[at + 1] - '0' : 0; };
  const auto date = std::chrono::year(100 * pair(0) + pair(2)) / pair(5) / pair(8);
  if (!date.ok() || pair(11) > 23 || pair(14) > 59 || pair(17) > 59) return kNotPlain;
  const double days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  return 86400 * days + 3600 * pair(11) + 60 * pair(14) + pair(17);
}

}  // namespace

void read_plain_numbers(const Cells& cells, char mark, std::span<double> numbers) {
  require(numbers.size() == cells.size(), "Each cell needs one number");
  for (size_t at = 0; at < cells.size(); ++at) numbers[at] = plain_number(cells[at], mark);
}

void read_plain_dates(const Cells& cells, std::span<double> seconds) {
  require(seconds.size() == cells.size(), "Each cell needs one number");
  for (size_t at = 0; at < cells.size(); ++at) seconds[at] = plain_date(cells[at]);
}

}  // namespace weft::text
