// Gives rows to a statement that reads them from the table function `fed_rows()`, whose columns are c0, c1
// and so on. The statement runs on a thread of its own, and takes the cells straight from the caller's
// arrays.
#pragma once

#include <condition_variable>
#include <future>
#include <mutex>

#include "core/parquet/duckdb.h"
#include "core/text/csv_lines.h"

namespace weft::parquet {

class Feed : public Resource {
 public:
  Feed(std::shared_ptr<Database> database, std::vector<Type> types, Query statement);
  // A statement that was not finished fails.
  ~Feed() override;

  // Returns when the statement has taken them all. Texts suit VARCHAR and BIGINT, and numbers the other types
  // and BIGINT.
  void add(std::span<const text::CsvColumn> columns, int32_t rows);
  void finish();

 private:
  enum class State { open, finished, abandoned, ended };

  void register_function();
  void give_chunk(Handle chunk);
  void set_state(State state);

  Connection connection_;
  const std::vector<Type> types_;
  std::mutex mutex_;
  std::condition_variable changed_;
  State state_ = State::open;
  std::span<const text::CsvColumn> columns_;
  int32_t next_ = 0, rows_ = 0;
  // Last, so that it is waited for before the rest goes.
  std::shared_future<void> running_;
};

}  // namespace weft::parquet
