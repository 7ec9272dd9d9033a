// The common spellings of numbers and dates. Up to 15 digits, both the digits and the power of ten are exact
// in a double, so one division rounds correctly; up to 19, the result is within two units in the last place.
#include "core/text/plain_numbers.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/errors.h"

namespace weft::text {
namespace {

constexpr double kNotPlain = std::numeric_limits<double>::quiet_NaN();

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Digits past 2^53 are rounded before the division, so what that leaves over is divided too.
double quotient(uint64_t digits, double scale) {
  const auto rounded = static_cast<double>(digits);
  const double first = rounded / scale;
  if (digits >> 53 == 0) return first;
  const auto lost = static_cast<int64_t>(digits - static_cast<uint64_t>(rounded));
  return first + (std::fma(-first, scale, rounded) + static_cast<double>(lost)) / scale;
}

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
  return count == 0 ? kNotPlain : quotient(digits, negative ? -scale : scale);
}

// Whether `text` has the form, in which 0 stands for any digit.
bool has_form(std::string_view text, std::string_view form) {
  return std::equal(text.begin(), text.end(), form.begin(), form.end(),
                    [](char c, char wanted) { return wanted == '0' ? is_digit(c) : c == wanted; });
}

int two_digits(std::string_view text, size_t at) { return 10 * (text[at] - '0') + text[at + 1] - '0'; }

double zone_seconds(std::string_view zone) {
  if (zone.empty() || zone == "Z" || zone == " UTC" || zone == "+00") return 0;
  if ((zone[0] != '+' && zone[0] != '-') || !has_form(zone.substr(1), "00:00")) return kNotPlain;
  return (zone[0] == '+' ? 60 : -60) * (60 * two_digits(zone, 1) + two_digits(zone, 4));
}

// Takes from `least` to `most` digits off the text. −1 if it has fewer or more.
int take_digits(std::string_view& text, size_t least, size_t most) {
  int number = 0;
  size_t count = 0;
  for (; count <= most && count < text.size() && is_digit(text[count]); ++count)
    number = 10 * number + (text[count] - '0');
  text.remove_prefix(count);
  return count < least || count > most ? -1 : number;
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

double clock_seconds(std::string_view text) {
  const bool is_late = text.ends_with(" PM"), has_half = is_late || text.ends_with(" AM");
  if (has_half) text.remove_suffix(3);
  int hours = take_digits(text, 1, 2);
  const int minutes = take(text, ':') ? take_digits(text, 2, 2) : -1;
  if (hours < 0 || hours > (has_half ? 12 : 23) || minutes < 0 || minutes > 59) return kNotPlain;
  if (has_half) hours = hours % 12 + 12 * is_late;
  const size_t zone = has_form(text.substr(0, 3), ":00")
                          ? std::min(text.find_first_not_of("0123456789.", 3), text.size())
                          : 0;
  const double seconds = zone == 0 ? 0 : plain_number(text.substr(1, zone - 1), '.');
  if (seconds >= 60 || (has_half && zone < text.size())) return kNotPlain;
  return 3600 * hours + 60 * minutes + seconds - zone_seconds(text.substr(zone));
}

double plain_date(std::string_view text, char leader) {
  const bool is_iso = has_form(text.substr(0, 5), "0000-");
  if (!is_iso && leader == 0) return kNotPlain;
  const int first = take_digits(text, 1, is_iso ? 4 : 2);
  const char sign = text.empty() ? ' ' : text[0];
  if (sign != '-' && sign != '/' && sign != '.') return kNotPlain;
  text.remove_prefix(1);
  const int second = take_digits(text, 1, 2);
  const int third = !take(text, sign) ? -1 : is_iso ? take_digits(text, 1, 2) : take_digits(text, 4, 4);
  if ((first | second | third) < 0) return kNotPlain;
  const auto date = is_iso          ? std::chrono::year(first) / second / third
                    : leader == 'd' ? std::chrono::year(third) / second / first
                                    : std::chrono::year(third) / first / second;
  if (!date.ok()) return kNotPlain;
  const double days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  if (text.empty()) return 86400 * days;
  return take(text, 'T') || take(text, ' ') ? 86400 * days + clock_seconds(text) : kNotPlain;
}

// The value of the digits in the last `count` bytes of a word whose other bytes are 0, or −1 if any is no
// digit.
int64_t digits_of(uint64_t word, size_t count) {
  word ^= uint64_t{0x3030303030303030} << (64 - 8 * count);
  if ((word | (word + 0x7676767676767676)) & 0x8080808080808080) return -1;
  word = (10 * word + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = (100 * word + (word >> 16)) & 0x0000ffff0000ffff;
  return static_cast<uint32_t>(10000 * word + (word >> 32));
}

// Times are mostly 9 to 15 digits, which are taken eight at once.
double plain_number(const Cells& cells, std::string_view text, char mark) {
  if (text.size() == 1 && is_digit(text[0])) return text[0] - '0';
  if (text.size() > 8 && text.size() < 16) {
    const size_t more = text.size() - 8;
    const int64_t high = digits_of(cells.word(text.substr(0, more)), more),
                  low = digits_of(cells.word(text.substr(more)), 8);
    if ((high | low) >= 0) return static_cast<double>(100'000'000 * high + low);
  }
  return plain_number(text, mark);
}

double formatted_amount(std::string_view text, const NumberStyle& style) {
  // Spreadsheets pad accounts with spaces.
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  const double sign = take(text, '-') ? -1 : 1;
  if (text.starts_with(style.currency))
    text.remove_prefix(style.currency.size());
  else if (text.ends_with(style.currency))
    text.remove_suffix(style.currency.size());
  std::array<char, 32> bare;
  if (text.empty() || text.size() > bare.size() || !is_digit(text[0])) return kNotPlain;
  const size_t whole = std::min(text.find(style.mark), text.size());
  const bool is_grouped = style.group != 0 && whole > 4 && text[whole - 4] == style.group && text[0] != '0';
  size_t length = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_grouped || at >= whole || (whole - at) % 4 != 0)
      bare[length++] = text[at];
    else if (text[at] != style.group)
      return kNotPlain;
  }
  return sign * plain_number({bare.data(), length}, style.mark);
}

}  // namespace

void read_plain_numbers(const Cells& cells, const NumberStyle& style, std::span<double> numbers) {
  require(numbers.size() == cells.size(), "Each cell needs one number");
  const char mark = style.mark;
  for (size_t at = 0; at < cells.size(); ++at) {
    numbers[at] = plain_number(cells, cells[at], mark);
    if (std::isnan(numbers[at])) [[unlikely]]
      numbers[at] = formatted_amount(cells[at], style);
  }
}

void read_plain_dates(const Cells& cells, char leader, std::span<double> seconds) {
  require(seconds.size() == cells.size(), "Each cell needs one number");
  for (size_t at = 0; at < cells.size(); ++at) seconds[at] = plain_date(cells[at], leader);
}

void add_plain_clocks(const Cells& cells, std::span<double> seconds) {
  require(seconds.size() == cells.size(), "Each cell needs one number");
  for (size_t at = 0; at < cells.size(); ++at) seconds[at] += clock_seconds(cells[at]);
}

}  // namespace weft::text
