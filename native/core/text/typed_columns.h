// Rows that come as columns of numbers and texts, in the layout of DuckDB's vectors. They are spelled as
// DuckDB would spell them, without outer spaces, so that the rules for text hold for them too.
#pragma once

#include <string>
#include <vector>

#include "core/text/split_rows.h"

namespace weft::text {

// A `constant` is the one text that every row has.
enum class ColumnType { int32, int64, float32, float64, text, constant };
inline constexpr std::string_view kColumnTypeNames[] = {"int32",   "int64", "float32",
                                                        "float64", "text",  "constant"};

struct TypedColumn {
  ColumnType type;
  // A long text is a pointer to memory that the caller keeps alive.
  std::span<const uint8_t> data;
  // A bit for each row that has a value. Empty if all have.
  std::span<const uint8_t> present;
};

struct TypedChunk {
  int32_t rows;
  std::vector<TypedColumn> columns;
};

// Rows together with their text.
struct OwnedRows {
  std::vector<char> bytes;
  std::vector<int32_t> spans, first_cells{0}, lines;
  std::vector<uint8_t> flags;

  Rows rows() { return {spans, first_cells, lines, flags}; }
  void add(const char* text, std::span<const int32_t> row_spans, int32_t line, uint8_t row_flags);
};

// Overwrites `spelled`, whose memory is used again.
void spell(const TypedChunk& chunk, OwnedRows& spelled);

}  // namespace weft::text
