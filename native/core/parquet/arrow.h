// Rows in the form of Arrow's C interface, which is how DuckDB takes them on several threads and still keeps
// their order.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/text/csv_lines.h"

namespace weft::parquet {

// The interface fixes the layout of these three. Whoever receives one calls its `release`.
struct ArrowSchema {
  const char *format = nullptr, *name = "", *metadata = nullptr;
  int64_t flags = 0, child_count = 0;
  ArrowSchema **children = nullptr, *dictionary = nullptr;
  void (*release)(ArrowSchema*) = [](ArrowSchema* self) { self->release = nullptr; };
  void* owner = nullptr;
};

struct ArrowArray {
  int64_t length = 0, null_count = 0, offset = 0, buffer_count = 0, child_count = 0;
  const void** buffers = nullptr;
  ArrowArray **children = nullptr, *dictionary = nullptr;
  void (*release)(ArrowArray*) = nullptr;
  void* owner = nullptr;
};

struct ArrowStream {
  int (*get_schema)(ArrowStream*, ArrowSchema*);
  int (*get_next)(ArrowStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowStream*);
  void (*release)(ArrowStream*);
  void* owner;
};

enum class ArrowType { boolean, int64, float32, float64, text };

// Its columns are named c0, c1 and so on.
class ArrowTable {
 public:
  explicit ArrowTable(std::vector<ArrowType> types);
  ArrowTable(const ArrowTable&) = delete;

  // Valid while this lives.
  ArrowSchema schema();
  // Copies the rows from `first`, and stops before `end` once they fill a few megabytes. Texts suit `text`
  // and `int64`, and numbers all but `text`.
  ArrowArray copy(std::span<const text::CsvColumn> columns, int32_t first, int32_t end) const;

 private:
  const std::vector<ArrowType> types_;
  std::vector<std::string> names_;
  std::vector<ArrowSchema> fields_;
  std::vector<ArrowSchema*> places_;
};

}  // namespace weft::parquet
