#pragma once

#include <cstdint>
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
// is the `last` of its file, an unfinished row is left for the next call.
Split split_rows(std::span<char> text, bool last, const Dialect& dialect, const Rows& rows);

// Cells picked from a text, by their place in `spans`.
class Cells {
 public:
  Cells(std::span<const char> text, std::span<const int32_t> spans, std::span<const int32_t> picks);

  size_t size() const { return picks_.size(); }
  std::string_view operator[](size_t at) const {
    const int32_t* span = &spans_[2 * static_cast<size_t>(picks_[at])];
    return {text_.data() + span[0], static_cast<size_t>(span[1] - span[0])};
  }

 private:
  std::span<const char> text_;
  std::span<const int32_t> spans_, picks_;
};

}  // namespace weft::text
