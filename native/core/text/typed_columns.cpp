#include "core/text/typed_columns.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/errors.h"

namespace weft::text {
namespace {

constexpr size_t kLongestNumber = 32, kTextBytes = 16, kLongestInlineText = 12;
constexpr size_t kCellBytes[] = {4, 8, 4, 8, kTextBytes, 0};

template <class T>
T load(const uint8_t* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

bool has_value(const TypedColumn& column, int32_t row) {
  return column.present.empty() || column.present[row / 8] >> row % 8 & 1;
}

std::string_view text_of(const TypedColumn& column, int32_t row) {
  if (column.type == ColumnType::constant)
    return {reinterpret_cast<const char*>(column.data.data()), column.data.size()};
  const uint8_t* const cell = column.data.data() + row * kTextBytes;
  const auto length = load<uint32_t>(cell);
  return {
      length <= kLongestInlineText ? reinterpret_cast<const char*>(cell + 4) : load<const char*>(cell + 8),
      length};
}

// Whether the bytes are one of Unicode's spaces. A tab is none.
bool is_space(std::string_view bytes) {
  if (bytes.size() < 3) return bytes == " " || bytes == "\xc2\xa0";
  return (bytes >= "\xe2\x80\x80" && bytes <= "\xe2\x80\x8a") || bytes == "\xe1\x9a\x80" ||
         bytes == "\xe2\x80\xaf" || bytes == "\xe2\x81\x9f" || bytes == "\xe3\x80\x80";
}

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
  const bool is_fixed = size == 0 || (size >= Real(1e-4) && size < Real(1e16));
  if (is_fixed && number != std::trunc(number))
    return std::to_chars(at, at + kLongestNumber, number, std::chars_format::fixed).ptr;
  char* const end = std::to_chars(at, at + kLongestNumber, number, std::chars_format::scientific).ptr;
  if (!is_fixed) return end;
  // The fixed form of a large whole number would have more digits than it needs, so zeros follow those here.
  char* const whole_end = at + std::signbit(number) + 1 + 10 * (end[-2] - '0') + (end[-1] - '0');
  std::fill(std::remove(at, end - 4, '.'), whole_end, '0');
  return std::copy_n(".0", 2, whole_end);
}

char* spell_cell(char* at, const TypedColumn& column, int32_t row) {
  const uint8_t* const data = column.data.data();
  switch (column.type) {
    case ColumnType::int32:
      return spell_whole(at, load<int32_t>(data + 4 * row));
    case ColumnType::int64:
      return spell_whole(at, load<int64_t>(data + 8 * row));
    case ColumnType::float32:
      return spell_real(at, load<float>(data + 4 * row));
    case ColumnType::float64:
      return spell_real(at, load<double>(data + 8 * row));
    default:
      return std::ranges::copy(trimmed(text_of(column, row)), at).out;
  }
}

size_t most_bytes(const TypedColumn& column, int32_t rows) {
  require(column.data.size() >= rows * kCellBytes[static_cast<int>(column.type)] &&
              (column.present.empty() || 8 * std::ssize(column.present) >= rows),
          "A column is too short for its rows");
  if (column.type < ColumnType::text) return rows * kLongestNumber;
  size_t bytes = 0;
  for (int32_t row = 0; row < rows; ++row) bytes += has_value(column, row) ? text_of(column, row).size() : 0;
  return bytes;
}

}  // namespace

void OwnedRows::add(const char* text, std::span<const int32_t> row_spans, int32_t line, uint8_t row_flags) {
  const int32_t shift = static_cast<int32_t>(bytes.size()) - row_spans.front();
  require(bytes.size() + (row_spans.back() - row_spans.front()) < 1 << 30, "The rows hold too much text");
  bytes.insert(bytes.end(), text + row_spans.front(), text + row_spans.back());
  for (const int32_t place : row_spans) spans.push_back(place + shift);
  first_cells.push_back(static_cast<int32_t>(spans.size() / 2));
  lines.push_back(line);
  flags.push_back(row_flags);
}

void spell(const TypedChunk& chunk, OwnedRows& spelled) {
  const auto width = static_cast<int32_t>(chunk.columns.size());
  size_t bytes = 0;
  for (const TypedColumn& column : chunk.columns) bytes += most_bytes(column, chunk.rows);
  require(bytes < 1 << 30 && int64_t{chunk.rows} * width < 1 << 28, "The rows hold too much text");
  spelled.bytes.resize(bytes);
  spelled.spans.resize(size_t{2} * chunk.rows * width);
  spelled.first_cells.resize(chunk.rows + 1);
  spelled.lines.resize(chunk.rows);
  spelled.flags.resize(chunk.rows);
  const Rows rows = spelled.rows();
  char *const text = spelled.bytes.data(), *at = text;
  int32_t* span = rows.spans.data();
  for (int32_t row = 0; row < chunk.rows; ++row) {
    const char* const start = at;
    for (const TypedColumn& column : chunk.columns) {
      *span++ = static_cast<int32_t>(at - text);
      if (has_value(column, row)) at = spell_cell(at, column, row);
      *span++ = static_cast<int32_t>(at - text);
    }
    rows.first_cells[row + 1] = (row + 1) * width;
    rows.lines[row] = row;
    rows.flags[row] = at == start ? kBlank : 0;
  }
  spelled.bytes.resize(at - text);
}

}  // namespace weft::text
