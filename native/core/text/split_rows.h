#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace weft::text {

struct Dialect {
  // Empty for runs of spaces and tabs.
  std::string_view separator;
  bool quotes = true;
  // The table's columns, to which shorter rows are padded. 0 while it is not known.
  int32_t width = 0;
};

// electron/engine/import/tables/batch.ts lists the same bits.
enum RowFlag : uint8_t {
  kBlank = 1,
  kMarked = 2,  // begins with #, % or //
  kShort = 4,
  kLong = 8,  // has text beyond the last column
  kOpenQuote = 16,
  kManyLines = 32,
};

struct Rows {
  // Where each cell begins and ends in the text.
  std::span<int32_t> spans;
  // Each row's first cell, and one more entry for the end.
  std::span<int32_t> first_cells;
  // The line breaks before each row.
  std::span<int32_t> lines;
  std::span<uint8_t> flags;
};

struct Split {
  int32_t rows = 0, bytes = 0, lines = 0;
  // Stopped for lack of room in `Rows`, and not of text.
  bool full = false;
};

// Takes whole rows from the start of UTF-8 `text`, whose quoted cells it unescapes in place. Unless the text
// is the `last` of its file, an unfinished row is left for the next call. So are the rows that begin at
// `until` or later.
Split split_rows(std::span<char> text, bool last, const Dialect& dialect, const Rows& rows,
                 size_t until = SIZE_MAX);

// Cells picked from a text, by their place in `spans`, or by the cell that lies `column` places before.
class Cells {
 public:
  Cells(std::span<const char> text, std::span<const int32_t> spans, std::span<const int32_t> picks,
        int32_t column = 0)
      : text_(text), spans_(spans), picks_(picks), column_(column) {}

  // Throws unless every cell lies in the text.
  const Cells& checked() const;

  Cells part(size_t first, size_t count) const {
    return {text_, spans_, picks_.subspan(first, count), column_};
  }
  Cells beside(int32_t column) const { return {text_, spans_, picks_, column}; }

  // False only if no cell has the byte.
  bool may_hold(char byte) const {
    return std::string_view(text_.data(), text_.size()).find(byte) != SIZE_MAX;
  }

  size_t size() const { return picks_.size(); }
  std::string_view operator[](size_t at) const {
    const int32_t* span = &spans_[2 * static_cast<size_t>(picks_[at] + column_)];
    return {text_.data() + span[0], static_cast<size_t>(span[1] - span[0])};
  }

  // A cell of one to eight bytes as a number, without a branch on its length.
  uint64_t word(std::string_view cell) const {
    static_assert(std::endian::native == std::endian::little);
    uint64_t word = 0;
    if (text_.data() + text_.size() - cell.data() >= 8)
      std::memcpy(&word, cell.data(), 8);
    else
      std::memcpy(&word, cell.data(), cell.size());
    return word << (64 - 8 * cell.size());
  }

 private:
  std::span<const char> text_;
  std::span<const int32_t> spans_, picks_;
  int32_t column_;
};

}  // namespace weft::text
