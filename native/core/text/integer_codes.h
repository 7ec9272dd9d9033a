// Remembers the codes that a dictionary gave to small whole numbers, in a table indexed by the number. Most
// ids are such, and are then neither spelled nor hashed. A code never changes, so threads may share the table
// in any order: one that has not seen another's entry asks the dictionary, and gets the same.
#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "core/buffer.h"
#include "core/text/typed_columns.h"

namespace weft::text {

class IntegerCodes {
 public:
  static bool suits(const TypedColumn& column) {
    return column.type == ColumnType::int32 || column.type == ColumnType::int64;
  }

  // Sets the codes that it knows, and gives the other rows.
  std::vector<int32_t> recall(const TypedColumn& column, std::span<int32_t> codes) const {
    std::vector<int32_t> unknown;
    for (int32_t row = 0; row < column.rows; ++row)
      codes[row] = entry(column, row).load(std::memory_order_relaxed) - 1;
    for (int32_t row = 0; row < column.rows; ++row) {
      if (codes[row] < 0 || !column.has_value(row)) unknown.push_back(row);
    }
    return unknown;
  }

  void learn(const TypedColumn& column, int32_t row, int32_t code) {
    if (auto& own = entry(column, row); &own != &entries_[kNumbers])
      own.store(code + 1, std::memory_order_relaxed);
  }

 private:
  static constexpr uint64_t kNumbers = (1 << 22) - 1;

  std::atomic<int32_t>& entry(const TypedColumn& column, int32_t row) const {
    const int64_t number =
        column.type == ColumnType::int32 ? column.at<int32_t>(row) : column.at<int64_t>(row);
    return entries_[std::min(static_cast<uint64_t>(number), kNumbers)];
  }

  // Each is a code plus one. The last stands for all other numbers, and stays 0. Unused pages cost nothing.
  Array<std::atomic<int32_t>> entries_ = host_array<std::atomic<int32_t>>(kNumbers + 1);
};

}  // namespace weft::text
