#include "core/text/typed_columns.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/errors.h"
#include "core/text/plain_numbers.h"

namespace weft::text {
namespace {

constexpr size_t kLongestNumber = 48;
constexpr double kNotPlain = std::numeric_limits<double>::quiet_NaN();

// Whether the bytes are one of Unicode's spaces. A tab is none.
bool is_space(std::string_view bytes) {
  if (bytes.size() < 3) return bytes == " " || bytes == "\xc2\xa0";
  return (bytes >= "\xe2\x80\x80" && bytes <= "\xe2\x80\x8a") || bytes == "\xe1\x9a\x80" ||
         bytes == "\xe2\x80\xaf" || bytes == "\xe2\x81\x9f" || bytes == "\xe3\x80\x80";
}

// Eight digits with leading zeros, the first in the lowest byte.
uint64_t eight_digits(uint64_t number) {
  const uint64_t fours = number / 10'000 | number % 10'000 << 32;
  const uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f,
                 twos = (fours - 100 * hundreds) << 16 | hundreds;
  const uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
  return (twos - 10 * tens) << 8 | tens;
}

// With no branch on the length of a number of up to eight digits, which ids would make the processor mistake.
char* spell_digits(char* at, uint64_t number, bool is_padded) {
  const uint64_t digits = eight_digits(number);
  const int zeros = is_padded ? 0 : std::countr_zero(digits | uint64_t{1} << 56) / 8;
  const uint64_t word = (digits | 0x3030303030303030) >> 8 * zeros;
  std::memcpy(at, &word, sizeof word);
  return at + 8 - zeros;
}

char* spell_whole(char* at, int64_t number) {
  constexpr uint64_t kNineDigits = 100'000'000;
  const auto size = static_cast<uint64_t>(number);
  if (size < kNineDigits) return spell_digits(at, size, false);
  if (size >= kNineDigits * kNineDigits) return std::to_chars(at, at + kLongestNumber, number).ptr;
  return spell_digits(spell_digits(at, size / kNineDigits, false), size % kNineDigits, true);
}

template <class Real>
bool has_no_exponent(Real size) {
  return size == 0 || (size >= Real(1e-4) && size < Real(1e16));
}

// The shortest that reads back the same, as in 4.0, 0.25 and 1e-05.
template <class Real>
char* spell_real(char* at, Real number) {
  const Real size = std::abs(number);
  if (size < 1e6 && !std::signbit(number) && static_cast<int32_t>(2 * number) == 2 * number) {
    const auto halves = static_cast<int32_t>(2 * number);
    at = spell_whole(at, halves / 2);
    *at++ = '.';
    *at++ = static_cast<char>('0' + halves % 2 * 5);
    return at;
  }
  const bool is_fixed = has_no_exponent(size);
  if (is_fixed && number != std::trunc(number))
    return std::to_chars(at, at + kLongestNumber, number, std::chars_format::fixed).ptr;
  char* const end = std::to_chars(at, at + kLongestNumber, number, std::chars_format::scientific).ptr;
  if (!is_fixed) return end;
  // The fixed form of a large whole number would have more digits than it needs, so zeros follow those here.
  char* const whole_end = at + std::signbit(number) + 1 + 10 * (end[-2] - '0') + (end[-1] - '0');
  std::fill(std::remove(at, end - 4, '.'), whole_end, '0');
  return std::copy_n(".0", 2, whole_end);
}

struct Moment {
  int64_t days, minute, ticks, ticks_per_second;

  // From the year 1 to 9999.
  bool is_usual() const { return days >= -719'162 && days <= 2'932'896; }
};

template <int64_t kPerSecond>
Moment moment_of(int64_t ticks) {
  constexpr int64_t kPerMinute = 60 * kPerSecond, kPerDay = 1440 * kPerMinute;
  // DuckDB's infinities.
  if (ticks == INT64_MAX || ticks <= -INT64_MAX) return {ticks, 0, 0, kPerSecond};
  const bool is_early = ticks % kPerDay < 0;
  const int64_t of_day = ticks % kPerDay + is_early * kPerDay;
  return {ticks / kPerDay - is_early, of_day / kPerMinute, of_day % kPerMinute, kPerSecond};
}

bool holds_moments(ColumnType type) {
  return type == ColumnType::days || (type >= ColumnType::micros && type <= ColumnType::nanos);
}

Moment moment_at(const TypedColumn& column, int32_t row) {
  if (column.type == ColumnType::days) return {column.at<int32_t>(row), 0, 0, 1};
  const auto ticks = column.at<int64_t>(row);
  return column.type == ColumnType::nanos ? moment_of<1'000'000'000>(ticks) : moment_of<1'000'000>(ticks);
}

// The sign, and then a number below 100.
char* spell_part(char* at, char sign, int64_t number) {
  *at++ = sign;
  *at++ = static_cast<char>('0' + number / 10);
  *at++ = static_cast<char>('0' + number % 10);
  return at;
}

// As in 2024-01-31 12:00:00.5+00.
char* spell_moment(char* at, const TypedColumn& column, int32_t row) {
  const auto [days, minute, ticks, per_second] = moment_at(column, row);
  // The calendar ends near the year 32,000.
  if (days > 10'000'000 || days < -10'000'000)
    return std::ranges::copy(std::string_view(days < 0 ? "-infinity" : "infinity"), at).out;
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  const int year = static_cast<int>(date.year()), named_year = year > 0 ? year : 1 - year;
  at = std::fill_n(at, (named_year < 10) + (named_year < 100) + (named_year < 1000), '0');
  at = spell_part(spell_whole(at, named_year), '-', static_cast<unsigned>(date.month()));
  at = spell_part(at, '-', static_cast<unsigned>(date.day()));
  if (year <= 0) at = std::copy_n(" (BC)", 5, at);
  if (column.type == ColumnType::days) return at;
  at = spell_part(spell_part(spell_part(at, ' ', minute / 60), ':', minute % 60), ':', ticks / per_second);
  if (ticks % per_second != 0) {
    char* const point = at;
    at = spell_whole(at, per_second + ticks % per_second);
    *point = '.';
    while (at[-1] == '0') --at;
  }
  return column.type == ColumnType::utc_micros ? std::copy_n("+00", 3, at) : at;
}

// Calls `use` with a function that spells a row's cell, so that a loop over the rows chooses only once.
template <class Use>
void with_speller(const TypedColumn& column, Use&& use) {
  switch (column.type) {
    case ColumnType::int32:
      return use([&](char* at, int32_t row) { return spell_whole(at, column.at<int32_t>(row)); });
    case ColumnType::int64:
      return use([&](char* at, int32_t row) { return spell_whole(at, column.at<int64_t>(row)); });
    case ColumnType::float32:
      return use([&](char* at, int32_t row) { return spell_real(at, column.at<float>(row)); });
    case ColumnType::float64:
      return use([&](char* at, int32_t row) { return spell_real(at, column.at<double>(row)); });
    default:
      return use([&](char* at, int32_t row) { return spell_moment(at, column, row); });
  }
}

template <class Read>
void read_each(const TypedColumn& column, std::span<double> numbers, Read&& read) {
  for (int32_t row = 0; row < column.rows; ++row) numbers[row] = read(row);
  for (int32_t row = 0; !column.present.empty() && row < column.rows; ++row) {
    if (!column.has_value(row)) numbers[row] = kNotPlain;
  }
}

// A float stands for its shortest spelling, which is its exact value if it is a small number of eighths.
bool is_as_spelled(float number) {
  return std::abs(number) < 1e4f && static_cast<float>(static_cast<int32_t>(8 * number)) == 8 * number;
}

bool are_as_spelled(const TypedColumn& column) {
  for (int32_t row = 0; row < column.rows; ++row) {
    if (column.has_value(row) && !is_as_spelled(column.at<float>(row))) return false;
  }
  return true;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto is_graphic = [](char byte) { return byte > ' ' && byte <= '~'; };
  for (size_t length = 1; length <= std::min<size_t>(3, text.size()); ++length) {
    if (is_graphic(text.front()) && is_graphic(text.back())) break;
    if (is_space(text.substr(0, length)))
      text.remove_prefix(std::exchange(length, 0));
    else if (is_space(text.substr(text.size() - length)))
      text.remove_suffix(std::exchange(length, 0));
  }
  return text;
}

int64_t TypedChunk::bytes() const {
  int64_t bytes = 0;
  for (const TypedColumn* column : columns) bytes += column->bytes();
  return bytes;
}

void OwnedRows::add(const char* text, std::span<const int32_t> row_spans, int32_t line, uint8_t row_flags) {
  const int32_t shift = static_cast<int32_t>(bytes.size()) - row_spans.front();
  require(bytes.size() + (row_spans.back() - row_spans.front()) < 1 << 30, "The rows hold too much text");
  bytes.insert(bytes.end(), text + row_spans.front(), text + row_spans.back());
  for (const int32_t place : row_spans) spans.push_back(place + shift);
  first_cells.push_back(static_cast<int32_t>(spans.size() / 2));
  lines.push_back(line);
  flags.push_back(row_flags);
}

void OwnedRows::add(const TypedChunk& chunk, int32_t row, int32_t width) {
  const size_t start = bytes.size();
  for (const TypedColumn* column : chunk.columns) {
    spans.push_back(static_cast<int32_t>(bytes.size()));
    if (column->type == ColumnType::text) {
      const auto text = column->data.begin();
      bytes.insert(bytes.end(), text + column->spans[2 * row], text + column->spans[2 * row + 1]);
    } else if (char cell[kLongestNumber]; column->has_value(row)) {
      with_speller(*column, [&](auto spell) { bytes.insert(bytes.end(), cell, spell(cell, row)); });
    }
    require(bytes.size() < 1 << 30, "The rows hold too much text");
    spans.push_back(static_cast<int32_t>(bytes.size()));
  }
  spans.resize(std::max<size_t>(spans.size(), 2 * (first_cells.back() + width)), spans.back());
  first_cells.push_back(static_cast<int32_t>(spans.size() / 2));
  lines.push_back(row);
  flags.push_back(bytes.size() == start ? kBlank : 0);
}

void ChunkReader::turn_to(const TypedChunk& chunk) {
  chunk_ = &chunk;
  if (chunk.rows <= std::ssize(picks_)) return;
  picks_.resize(chunk.rows);
  std::iota(picks_.begin(), picks_.end(), 0);
  spans_.resize(2 * chunk.rows);
  text_.resize(kLongestNumber * chunk.rows);
}

Cells ChunkReader::cells(int32_t at, std::span<const int32_t> rows) {
  const TypedColumn& column = *chunk_->columns[at];
  if (column.type == ColumnType::text) return {column.data, column.spans, rows};
  char *const text = text_.data(), *end = text;
  with_speller(column, [&](auto spell) {
    char* next = text;
    int32_t* span = spans_.data();
    for (const int32_t row : rows) {
      *span++ = static_cast<int32_t>(next - text);
      if (column.has_value(row)) next = spell(next, row);
      *span++ = static_cast<int32_t>(next - text);
    }
    end = next;
  });
  return {{text, end}, spans_, std::span(picks_).first(rows.size())};
}

void ChunkReader::read_numbers(int32_t at, const NumberStyle& style, std::span<double> numbers) {
  const TypedColumn& column = *chunk_->columns[at];
  if (column.type == ColumnType::int32)
    return read_each(column, numbers, [&](int32_t row) { return column.at<int32_t>(row); });
  if (column.type == ColumnType::int64)
    return read_each(column, numbers,
                     [&](int32_t row) { return static_cast<double>(column.at<int64_t>(row)); });
  if (style.mark == '.' && column.type == ColumnType::float32 && are_as_spelled(column))
    return read_each(column, numbers, [&](int32_t row) { return column.at<float>(row); });
  if (style.mark == '.' && column.type == ColumnType::float64)
    return read_each(column, numbers, [&](int32_t row) {
      const auto number = column.at<double>(row);
      return has_no_exponent(std::abs(number)) ? number : kNotPlain;
    });
  read_plain_numbers(cells(at), style, numbers);
}

void ChunkReader::read_dates(int32_t at, char leader, std::span<double> seconds) {
  const TypedColumn& column = *chunk_->columns[at];
  if (!holds_moments(column.type)) return read_plain_dates(cells(at), leader, seconds);
  read_each(column, seconds, [&](int32_t row) {
    const Moment moment = moment_at(column, row);
    if (!moment.is_usual()) return kNotPlain;
    // In the order in which a date's text is summed, so that both round alike.
    const double of_minute = static_cast<double>(moment.ticks) / static_cast<double>(moment.ticks_per_second);
    return static_cast<double>(86400 * moment.days) + (static_cast<double>(60 * moment.minute) + of_minute);
  });
}

}  // namespace weft::text
