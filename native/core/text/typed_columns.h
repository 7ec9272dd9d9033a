// Rows that come as columns of numbers, times and texts. A cell means what its spelling would in a text file,
// so that the same rules hold for both, but it is spelled only where its text is needed.
#pragma once

#include <string>
#include <vector>

#include "core/text/plain_numbers.h"
#include "core/text/split_rows.h"

namespace weft::text {

// Times count from 1970.
enum class ColumnType { int32, float32, days, int64, float64, micros, utc_micros, nanos, text };

// Of any type but text.
constexpr size_t cell_bytes(ColumnType type) { return type < ColumnType::int64 ? 4 : 8; }

struct TypedColumn {
  ColumnType type;
  int32_t rows = 0;
  std::vector<char> data{};
  // Where each text begins and ends in `data`, without its outer spaces.
  std::vector<int32_t> spans{};
  // A bit for each row that has a value. Empty if all have.
  std::vector<uint64_t> present{};

  int64_t bytes() const { return std::ssize(data) + 4 * std::ssize(spans); }
  bool has_value(size_t row) const { return present.empty() || present[row / 64] >> row % 64 & 1; }

  template <class T>
  T at(size_t row) const {
    T value;
    std::memcpy(&value, data.data() + sizeof value * row, sizeof value);
    return value;
  }
};

struct TypedChunk {
  int32_t rows;
  std::vector<const TypedColumn*> columns;

  int64_t bytes() const;
};

// Rows together with their text.
struct OwnedRows {
  std::vector<char> bytes;
  std::vector<int32_t> spans, first_cells{0}, lines;
  std::vector<uint8_t> flags;

  void add(const char* text, std::span<const int32_t> row_spans, int32_t line, uint8_t row_flags);
  // Spelled as DuckDB would spell it, with empty cells up to `width`.
  void add(const TypedChunk& chunk, int32_t row, int32_t width = 0);
};

std::string_view trimmed(std::string_view text);

// One thread's way to the columns of chunks.
class ChunkReader {
 public:
  void turn_to(const TypedChunk& chunk);

  const TypedColumn& column(int32_t at) const { return *chunk_->columns[at]; }
  // Of these rows, or else of all. Valid until the next call.
  Cells cells(int32_t column, std::span<const int32_t> rows);
  Cells cells(int32_t column) { return cells(column, std::span(picks_).first(chunk_->rows)); }
  // As `read_plain_numbers` and `read_plain_dates` would read those.
  void read_numbers(int32_t column, const NumberStyle& style, std::span<double> numbers);
  void read_dates(int32_t column, char leader, std::span<double> seconds);

 private:
  const TypedChunk* chunk_ = nullptr;
  std::vector<char> text_;
  std::vector<int32_t> spans_, picks_;
};

}  // namespace weft::text
