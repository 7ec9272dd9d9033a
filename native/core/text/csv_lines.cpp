#include "core/text/csv_lines.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

#include "core/errors.h"
#include "core/prefetch.h"
#include "core/text/spaces.h"

namespace weft::text {
namespace {

constexpr size_t kLongestNumber = 32;
constexpr int64_t kPieceCells = 1 << 14;
constexpr int32_t kRowsAhead = 16;

constexpr std::u8string_view kFormulaSigns[] = {u8"=",      u8"+",      u8"-",      u8"@",
                                                u8"\uff1d", u8"\uff0b", u8"\uff0d", u8"\uff20"};

// Takes off the leading characters that are among these, up to `most`, and says how many there were.
size_t take(Text& text, Text among, size_t most = Text::npos) {
  const size_t count = std::min({text.find_first_not_of(among), text.size(), most});
  text.remove_prefix(count);
  return count;
}

bool is_signed_number(Text text) {
  constexpr Text kDigits = u8"0123456789";
  if (!take(text, u8"+-", 1)) return false;
  const size_t whole = take(text, kDigits);
  if (whole + (take(text, u8".", 1) ? take(text, kDigits) : 0) == 0) return false;
  if (!take(text, u8"eE", 1)) return text.empty();
  take(text, u8"+-", 1);
  return take(text, kDigits) && text.empty();
}

bool needs_guard(Text text) {
  take(text, u8"'");
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  if (is_signed_number(text)) return false;
  while (const size_t space = leading_space(text)) text.remove_prefix(space);
  return std::ranges::any_of(kFormulaSigns, [&](Text sign) { return text.starts_with(sign); });
}

enum : uint8_t { kSplits = 1, kOddEnd = 2 };
// Bytes that split a field, and those that call for a closer look at the start or the end of one.
constexpr auto kByteKinds = [] {
  std::array<uint8_t, 256> kinds{};
  for (int byte = 0; byte < 256; ++byte) kinds[byte] = byte <= ' ' || byte >= 0x80 ? kOddEnd : 0;
  for (const char8_t byte : Text(u8"'=+-@#")) kinds[byte] = kOddEnd;
  for (const char8_t byte : Text(u8"\",;\t\r\n")) kinds[byte] |= kSplits;
  return kinds;
}();

// The shortest digits that read back the same, with an exponent only below 1e-6 and from 1e21.
template <class Real>
char* spell_real(char* at, Real number) {
  char* const limit = at + kLongestNumber;
  const Real size = std::abs(number);
  if (std::isnan(number)) return at;
  if (size < Real(1e15) && static_cast<Real>(static_cast<int64_t>(number)) == number &&
      (std::is_same_v<Real, double> || size < 1e7))
    return std::to_chars(at, limit, static_cast<int64_t>(number)).ptr;
  if (size < 1e6 && std::trunc(8 * number) == 8 * number)
    return std::to_chars(at, limit, static_cast<double>(number), std::chars_format::fixed).ptr;
  if (size >= Real(1e-6) && size < 1e6) return std::to_chars(at, limit, number, std::chars_format::fixed).ptr;
  if (number < 0) *at++ = '-';
  if (std::isinf(number)) return std::copy_n("Infinity", 8, at);
  char* const end = std::to_chars(at, limit, size, std::chars_format::scientific).ptr;
  char* const mark = std::find(at, end, 'e');
  int exponent = 0;
  std::from_chars(mark + 2, end, exponent);
  if (mark[1] == '-' || exponent >= 21) return std::to_chars(mark + 2, limit, exponent).ptr;
  char *const digits_end = std::remove(at, mark, '.'), *const point = at + 1 + exponent;
  if (digits_end <= point) return std::fill_n(digits_end, point - digits_end, '0');
  std::copy_backward(point, digits_end, digits_end + 1);
  *point = '.';
  return digits_end + 1;
}

class Speller {
 public:
  Speller(CsvLines& lines, size_t expected_bytes, bool guards) : lines_(lines), guards_(guards) {
    lines_.text.resize(expected_bytes);
  }

  template <class T>
  void add(std::span<const T> cells, int32_t row) {
    char* const at = room(kLongestNumber);
    if constexpr (std::is_same_v<T, uint8_t>)
      end_at(cells[row] ? std::copy_n("true", 4, at) : std::copy_n("false", 5, at));
    else if constexpr (std::is_integral_v<T>)
      end_at(std::to_chars(at, at + kLongestNumber, cells[row]).ptr);
    else
      end_at(spell_real(at, cells[row]));
  }

  void add(const std::vector<CodedTexts>& choices, int32_t row) {
    if (const std::optional<std::string_view> text = text_at(choices, row))
      return add(Text(reinterpret_cast<const char8_t*>(text->data()), text->size()));
    end_at(room(0));
  }

  void end_line() { lines_.text[size_ - 1] = '\n'; }
  void finish() { lines_.text.resize(size_); }

 private:
  void add(Text text) {
    char* const start = room(2 * text.size() + 3);
    char* at = start;
    uint8_t kinds = 0;
    for (const char8_t byte : text)
      kinds |= kByteKinds[static_cast<uint8_t>(*at++ = static_cast<char>(byte))];
    bool is_quoted = text.empty() || kinds & kSplits;
    if (!is_quoted && !((kByteKinds[text.front()] | kByteKinds[text.back()]) & kOddEnd)) return end_at(at);

    const bool is_guarded = guards_ && needs_guard(text);
    is_quoted =
        is_quoted || trailing_space(text) || (!is_guarded && (text.front() == '#' || leading_space(text)));
    lines_.guarded += is_guarded;
    at = start;
    if (is_quoted) *at++ = '"';
    if (is_guarded) *at++ = '\'';
    for (const char8_t byte : text) at = std::fill_n(at, byte == '"' ? 2 : 1, static_cast<char>(byte));
    if (is_quoted) *at++ = '"';
    end_at(at);
  }

  // For a field and the comma after it.
  char* room(size_t bytes) {
    if (size_ + bytes >= lines_.text.size()) lines_.text.resize(2 * (size_ + bytes + 1));
    return lines_.text.data() + size_;
  }

  void end_at(char* at) {
    *at++ = ',';
    size_ = at - lines_.text.data();
  }

  CsvLines& lines_;
  const bool guards_;
  size_t size_ = 0;
};

template <class T>
bool has_rows(std::span<const T> cells, int32_t rows) {
  return std::ssize(cells) >= rows;
}

bool has_rows(const std::vector<CodedTexts>& choices, int32_t rows) {
  return std::ranges::all_of(choices, [&](const CodedTexts& texts) { return has_rows(texts.codes, rows); });
}

}  // namespace

void check_rows(std::span<const CsvColumn> columns, int32_t rows) {
  require(!columns.empty(), "A table needs a column");
  for (const CsvColumn& column : columns)
    require(std::visit([&](const auto& cells) { return has_rows(cells, rows); }, column),
            "A column is too short for its rows");
}

std::optional<std::string_view> text_at(const std::vector<CodedTexts>& choices, int32_t row) {
  for (const auto& [codes, offsets, bytes] : choices) {
    const auto has = [&](int64_t code) { return code >= 0 && code + 1 < std::ssize(offsets); };
    // Shuffled ids would each wait for memory twice.
    if (row + 2 * kRowsAhead < std::ssize(codes)) {
      if (const int32_t far = codes[row + 2 * kRowsAhead]; has(far)) prefetch(&offsets[far]);
      if (const int32_t next = codes[row + kRowsAhead]; has(next)) prefetch(bytes.data() + offsets[next]);
    }
    const int32_t code = codes[row];
    if (code < 0) continue;
    require(has(code) && 0 <= offsets[code] && offsets[code] <= offsets[code + 1] &&
                offsets[code + 1] <= std::ssize(bytes),
            "A code has no text");
    return std::string_view(reinterpret_cast<const char*>(bytes.data()) + offsets[code],
                            offsets[code + 1] - offsets[code]);
  }
  return std::nullopt;
}

std::vector<CsvLines> spell_csv(ThreadPool& pool, std::span<const CsvColumn> columns, int32_t rows,
                                bool guards) {
  check_rows(columns, rows);
  const int64_t piece_rows = kPieceCells / std::ssize(columns) + 1;
  std::vector<CsvLines> pieces((rows + piece_rows - 1) / piece_rows);
  pool.for_ranges(rows, piece_rows, [&](int64_t begin, int64_t end, int) {
    // Neighbouring pieces share a cache line, so each is made apart.
    CsvLines lines;
    Speller speller(lines, 7 * (end - begin) * columns.size(), guards);
    for (auto row = static_cast<int32_t>(begin); row < end; ++row) {
      for (const CsvColumn& column : columns)
        std::visit([&](const auto& cells) { speller.add(cells, row); }, column);
      speller.end_line();
    }
    speller.finish();
    pieces[begin / piece_rows] = std::move(lines);
  });
  return pieces;
}

}  // namespace weft::text
